"""Turn hand-ins into verdicts: read them, and run their code in confined processes."""
