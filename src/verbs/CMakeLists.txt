twofold_module(COLD USES inspect/audit inspect/experiment inspect/traps output/companion
                    output/ledger steps/collect steps/serve)
