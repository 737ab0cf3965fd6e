"""One module an area. Each public function takes ``Settings`` and prints its tables."""
