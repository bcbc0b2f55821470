"""Reading users' meshes. This is the only use of trimesh, which is too slow an import for the build."""
