"""`cardkit review`: a marking desk in the browser."""
