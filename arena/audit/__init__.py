"""What lets others check a tournament: the published files, their verification, and an author's own export."""
