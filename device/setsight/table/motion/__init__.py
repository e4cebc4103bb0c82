"""What has moved, from a thumbnail of each frame."""
