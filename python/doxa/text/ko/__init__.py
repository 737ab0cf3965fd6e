"""Korean: word lists, and morphemes by Kiwi."""
