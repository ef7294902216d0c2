"""`samefold bundle`: one archive from which a study's results can be made again."""
