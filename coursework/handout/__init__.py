"""From a master to the hand-out, its solution and the archive that grades it."""
