"""From a file's bytes to blocks of lines. Each format has a module, and `detect` chooses."""
