model_loans_sources = files('kassa-loan-history.c', 'kassa-loan.c')
