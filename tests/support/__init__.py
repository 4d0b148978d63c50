"""What the tests share: rendered videos and real servers."""
