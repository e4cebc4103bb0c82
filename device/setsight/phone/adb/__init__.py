"""The links to a phone. `connect.connect` opens the best one there is."""
