"""`xval run`: a plan of independent jobs, their results, and the one report made from them."""
