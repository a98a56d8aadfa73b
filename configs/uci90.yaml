# The 90 small UCI datasets of Fernandez-Delgado et al. (2014), on their four published splits. Unlike the
# published classifiers, each model is tuned inside each split, on its training rows alone.
task: classification

# `duplicates: apart` keeps the splits exactly as published, even where a test row has a copy in training.
datasets:
  - {suite: uci90, duplicates: apart}

# Three folds cost about half as much as five, and the published classifiers were tuned on a single split.
protocol:
  folds: 3
  scaling: standard

# Every kernel model tries five widths: 1/4, 1 and 4 times the data's scale, and then the two beside the best.
# That reaches from 1/8 to 8 times the scale, for half the cost of the TRKM paper's eleven widths.
# At each width it tries seven of that paper's eleven penalties: those among which most of the
# cross-validated winners of the config `classification` lie.
models:
  - name: SVM
    stages:
      - {C: 10^-2..10^4, sigma: &coarse {times_scale: [1/4, 1, 4]}}
      - {C: 10^-2..10^4, sigma: &fine {times_best: [1/2, 2]}}

  # RKM and TRKM depend on eta only through its product with gamma, so eta stays at 1. Then RKM's gamma is
  # the inverse of SVM's C. Each plane of TRKM has a gamma of its own, as each of a twin SVM has a penalty.
  - name: RKM
    stages:
      - {gamma: &penalties 10^-4..10^2, sigma: *coarse}
      - {gamma: *penalties, sigma: *fine}
  - name: TRKM
    stages:
      - {gamma: *penalties, gamma2: *penalties, sigma: *coarse}
      - {gamma: *penalties, gamma2: *penalties, sigma: *fine}

  # Both twin SVMs tune c1, c2 and a ridge. TSVM needs a new factorisation for each ridge, and LSTBSVM for
  # each penalty, so each tries those at the best of the first three widths only, and LSTBSVM tries four.
  - name: TSVM
    stages:
      - {c1: *penalties, c2: *penalties, sigma: *coarse}
      - {c1: *penalties, c2: *penalties, ridge: [0.001, 1]}      # beside the default, 0.05
      - {c1: *penalties, c2: *penalties, sigma: *fine}
  - name: LSTBSVM
    params: {kernel: rbf}
    stages:
      - {c3: *penalties, sigma: *coarse}
      - {c1: 10^-2..10^1, c2: 10^-2..10^1, c3: {times_best: [0.1, 1, 10]}}
      - {c3: *penalties, sigma: *fine}

  # Five sizes of the hidden layer, over the default grid's range, take the place of the five widths.
  - {name: RVFL, grid: {C: *penalties, n_hidden: 3..203 step 50}}

  # The share of features that a node may choose from is the forest's most important parameter. 100 trees
  # are scikit-learn's default. 500 may score a little higher, but would nearly double this config's time.
  - name: Random forest
    estimator: sklearn.ensemble:RandomForestClassifier
    params: {n_estimators: 100}
    grid: {max_features: [sqrt, 0.5]}
