"""The levels of evidence that both the tests and the verdicts go by. Each is a normal score."""

WORTH_DESCRIBING = 2.3  # above p = 0.01, a sense is no discovery in any company
OWN_EVIDENCE = 2.5  # 1 sense in 160 passes if it only follows the whole corpus
