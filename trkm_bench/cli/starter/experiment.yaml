# Run this with:  trkm-bench run experiment.yaml
# Run it again after an edit, and only what changed is computed.
# To be ranked among a shipped config's stored results, and compute only your own model, replace `task`,
# `datasets` and `protocol` by a line such as `compare_with: quick`, and list only your model.

task: classification            # or regression

datasets:                       # `trkm-bench datasets list` shows the catalogue
  - haberman
  - ecoli-0-1_vs_5
  - new-thyroid1
  - spectf
  - hepatitis
  # Your own files. Paths start from this file's folder, and the target is the last column unless named.
  # - {path: mine.csv, target: label, drop: [id]}
  # - {path: visits.csv, subject: patient}    # one patient's rows are never both trained and tested on
  # - {path: data/}             # every data file in a folder, or its pairs of training and test files
  # - {suite: keel_imbalanced, max_rows: 500}
  # - {openml: 37}

protocol:                       # these are the defaults
  test_size: 0.3                # or, in its place, outer_folds: 5 for nested cross-validation
  folds: 5
  repeats: 1                    # each repeat draws a new split
  seed: 0
  scaling: standard             # or minmax, none
  # select_by: roc_auc          # the default is accuracy, or rmse for regression
  # noise: [0, 0.1, 0.3]

models:                         # `trkm-bench models` lists ours, with their default grids
  - name: Mine
    estimator: my_model.py:MyTwin   # running this config runs that file's code
    # params: {ridge: 0.05}         # fixed, in place of searched
    grid:                           # searched: a list, or a range such as 2^-7..2^7 step 2
      c: 10^-2..10^2
      ridge: [0.001, 0.05, 1]
      sigma: {times_scale: 2^-2..2^2}   # multiples of the typical distance between rows
  - TRKM
  - TSVM
  - SVM
