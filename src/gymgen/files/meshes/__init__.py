"""Reading users' meshes."""
