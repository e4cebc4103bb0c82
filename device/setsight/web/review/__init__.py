"""The page on which a person teaches a deck: its pictures, their labels, the training, and a trial."""
