"""The public functions, which `seisinv` exports. The command line is a thin layer over them."""
