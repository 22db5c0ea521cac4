twofold_module(linked USES evaluate formats release tree)
