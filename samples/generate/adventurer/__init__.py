"""A small 3D character and its wardrobe."""
