"""`gymgen play`: a page that sends input and draws, and the Rapier character that it drives."""
