"""Words, terminal tables, figures and the HTML page. They read results and compute none."""
