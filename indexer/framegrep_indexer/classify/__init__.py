"""What each line is: graphics or scene, and its role."""
