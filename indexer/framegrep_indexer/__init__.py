"""Video in, transcript out. Importing this package loads no library: import the stage you need."""
