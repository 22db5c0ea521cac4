twofold_module(USES inspect/audit inspect/experiment inspect/traps output/companion steps/collect
                    steps/serve)
