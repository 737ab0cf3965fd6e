"""English: data only, since the shared patterns already split it."""
