twofold_module(COLD USES inspect/audit inspect/experiment inspect/traps output/companion
                    output/ledger output/public_page steps/collect steps/serve)
