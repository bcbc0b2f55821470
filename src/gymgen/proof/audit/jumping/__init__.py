"""Jumps, climbs and drops between floors."""
