testthat::test_check("twofold")
