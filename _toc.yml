format: jb-book
root: chapters/00-welcome
parts:
  - caption: In twenty minutes
    chapters:
      - file: chapters/bishop
  - caption: The method
    chapters:
      - file: chapters/01-model
      - file: chapters/02-trace
      - file: chapters/03-solution
      - file: chapters/03b-rank
      - file: chapters/04-outputs
      - file: chapters/05-logistic
  - caption: Failures and uses
    chapters:
      - file: chapters/06-outliers
      - file: chapters/07-masking
      - file: chapters/08-real-data
      - file: chapters/practice
      - file: chapters/assignment
      - file: chapters/playground
      - file: chapters/algebra
      - file: chapters/progress
  - caption: Reference
    chapters:
      - file: chapters/notation
      - file: chapters/identities
      - file: chapters/api
      - file: chapters/references
      - file: chapters/download
