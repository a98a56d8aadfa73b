# Do class weights or fuzzy memberships help on imbalanced data? These are 79 of KEEL's two-class datasets,
# by nested cross-validation. Read the tables of G-mean and ROC AUC: accuracy says little here.
task: classification

datasets:
  - {suite: keel_imbalanced, max_rows: 2500}

protocol:
  outer_folds: 5
  # The rarest classes have four training rows, and each of three folds can validate on one.
  folds: 3
  # A good G-mean needs both a good order of the rows and a good threshold. ROC AUC ignores the threshold, so
  # tuning by it can choose a model that never predicts the rare class.
  select_by: gmean
  scaling: standard

# The stages are those of the config `uci90`, which explains them, but with all of the TRKM paper's penalties.
# A weighted model has its plain model's grid.
models:
  - name: SVM
    stages: &svm
      - {C: &penalties 10^-5..10^5, sigma: &coarse {times_scale: [1/4, 1, 4]}}
      - {C: *penalties, sigma: &fine {times_best: [1/2, 2]}}
  - name: RKM
    stages: &rkm
      - {gamma: *penalties, sigma: *coarse}
      - {gamma: *penalties, sigma: *fine}
  - name: TRKM
    stages: &trkm
      - {gamma: *penalties, gamma2: *penalties, sigma: *coarse}
      - {gamma: *penalties, gamma2: *penalties, sigma: *fine}
  - name: TSVM
    stages: &tsvm
      - {c1: *penalties, c2: *penalties, sigma: *coarse}
      - {c1: *penalties, c2: *penalties, ridge: [0.001, 1]}
      - &twin_fine {c1: *penalties, c2: *penalties, sigma: *fine}

  - {name: Weighted SVM, estimator: SVM, params: {class_weight: balanced}, stages: *svm}
  - {name: Weighted RKM, estimator: RKM, params: {class_weight: balanced}, stages: *rkm}
  - {name: Weighted TRKM, estimator: TRKM, params: {class_weight: balanced}, stages: *trkm}
  - {name: Weighted TSVM, estimator: TSVM, params: {class_weight: balanced}, stages: *tsvm}

  # The fuzzy twin SVMs have TSVM's grid. Their ridge is called c3, and starts from TSVM's 0.05.
  - name: IFTSVM
    stages:
      - &fuzzy_coarse {c1: *penalties, c2: *penalties, c3: 0.05, sigma: *coarse}
      - &fuzzy_ridges {c1: *penalties, c2: *penalties, c3: [0.001, 1]}
      - *twin_fine
  - name: RFLSTSVM-CIL
    stages:
      - *fuzzy_coarse
      - *fuzzy_ridges
      - *twin_fine
      - {c1: *penalties, c2: *penalties, c0: [0.5, 1.5, 2, 2.5]}      # its paper's, beside the default, 1
