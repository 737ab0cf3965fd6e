"""From strings to tokens with offsets, and what is known about the words of each language."""
