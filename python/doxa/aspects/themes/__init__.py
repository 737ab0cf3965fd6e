"""``ThemeMiner``, in ``miner``, which takes a reading through these steps.

1. ``review_tones``   whether each review is low or high, by its rating or score
2. ``credibility``    which opinions to believe, given that tone
3. ``remarks``        a table of the believed opinions: who says what of which subject
4. ``subjects``       which subjects can be themes
5. ``grouping``       remarks into themes
6. ``naming``         a name for each theme
7. ``edits``          the user's changes
8. ``quotes``         the clause to show for each remark
"""
