"""Learning word polarities from unlabelled text."""
