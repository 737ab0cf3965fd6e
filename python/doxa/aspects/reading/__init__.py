"""Tokens in, a ``Reading`` out. ``reader.read`` runs these steps, each on whole arrays.

1. ``tagged_words``   tags the tokens, and spells variants alike
2. ``opinions``       finds the spans that judge: "flimsy", "too small", "won't pair"
3. ``named_things``   finds the spans that can be judged: "strap", "battery life"
4. ``links``          ties each opinion to its thing
5. ``measures``       decides whether "small" or "high" judges that thing, and which way

``builtin`` loads the word lists that they consult. Of a finished reading, ``labels`` gives each
thing and opinion a name to count by, and ``products`` tells the product from its aspects.
"""
