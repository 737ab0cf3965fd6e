"""Plain tables in, one offline HTML file out."""
