"""From triangles to spans of solid on a grid."""
