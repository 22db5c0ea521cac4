twofold_module(evaluate USES formats inspect pages raw table)
