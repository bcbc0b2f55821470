"""What is built: solids, the kit, and levels made of them."""
