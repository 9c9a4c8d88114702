"""From each trace's posterior to volumes, sites and realisations, with the errors traces share."""
