# Does the order of the TRKM paper's Table 2 survive new splits and equal tuning? These are the table's 28
# datasets of under 1,500 rows, over ten splits. The first split is that of the config `classification`.
task: classification

# The paper splits its rows at random, copies included, and `duplicates: apart` does the same.
datasets:
  - australian
  - breast_cancer
  - crossplane130                 # a generated stand-in
  - ecoli-0-1_vs_5
  - ecoli-0-1_vs_2-3-5
  - ecoli-0-1-4-7_vs_2-3-5-6
  - ecoli-0-1-4-7_vs_5-6
  - ecoli-0-1-4-6_vs_5
  - {name: haberman, duplicates: apart}
  - heart_statlog
  - led7digit-0-2-4-5-6-7-8-9_vs_1
  - {name: mammographic, duplicates: apart}
  - monks_3
  - musk_1
  - new-thyroid1
  - oocytes_merluccius_nucleus_4d
  - shuttle-6_vs_2-3
  - spectf
  - tic_tac_toe
  - vehicle1
  - vehicle2
  - vertebral_column_2c
  - wpbc
  - {name: yeast-0-2-5-6_vs_3-7-8-9, duplicates: apart}
  - {name: yeast-0-3-5-9_vs_7-8, duplicates: apart}
  - {name: yeast-0-5-6-7-9_vs_4, duplicates: apart}
  - {name: yeast-2_vs_4, duplicates: apart}
  - {name: yeast3, duplicates: apart}

protocol:
  test_size: 0.3
  folds: 5
  repeats: 10
  scaling: standard

models:
  # The paper's grids. SVM and RKM have no other parameter, so these columns are also their fully tuned ones.
  - {name: SVM, grid: {C: 10^-5..10^5, sigma: 2^-5..2^5}}
  - {name: TSVM, grid: {c1: 10^-5..10^5, c2: 10^-5..10^5, sigma: 2^-5..2^5}}
  - {name: Pin-GTSVM, grid: {c1: 10^-5..10^5, c2: 10^-5..10^5, tau: [0.1, 0.25, 0.5, 0.75, 1], sigma: 2^-5..2^5}}
  - {name: GBTSVM, grid: {c1: 10^-5..10^5, c2: 10^-5..10^5, sigma: 2^-5..2^5}}
  - {name: RKM, grid: {gamma: 10^-5..10^5, eta: 10^-5..10^5, sigma: 2^-5..2^5}}
  - {name: TRKM, grid: {gamma: 10^-5..10^5, eta: 10^-5..10^5, sigma: 2^-5..2^5}}

  # The paper gives both of TRKM's planes the same parameters, where each twin SVM has a penalty per plane.
  # Since eta only multiplies gamma, the same number of points can give each plane its own.
  - name: TRKM tuned
    estimator: TRKM
    grid: {gamma: 10^-5..10^5, gamma2: 10^-5..10^5, sigma: 2^-5..2^5}

  # The twin SVMs also tune what the paper leaves fixed, over the values of their default grids. Every
  # combination would cost three to six times the paper's grid, so they go in stages: three widths, then the
  # further parameters, then the widths on either side of the best. Each stage tries all pairs of penalties.
  - name: TSVM tuned
    estimator: TSVM
    stages:
      - &coarse {c1: 10^-5..10^5, c2: 10^-5..10^5, sigma: [1, 4, 16]}
      - &ridges {c1: 10^-5..10^5, c2: 10^-5..10^5, ridge: [0.001, 1]}      # beside the default, 0.05
      - &fine {c1: 10^-5..10^5, c2: 10^-5..10^5, sigma: {times_best: [1/2, 2]}}
  - name: Pin-GTSVM tuned
    estimator: Pin-GTSVM
    stages:
      - {c1: 10^-5..10^5, c2: 10^-5..10^5, tau: 0.1, sigma: [1, 4, 16]}
      - *ridges
      - *fine
      - {c1: 10^-5..10^5, c2: 10^-5..10^5, tau: [0.25, 0.5, 0.75, 1]}
  - name: GBTSVM tuned
    estimator: GBTSVM
    stages:
      - *coarse
      - {c1: 10^-5..10^5, c2: 10^-5..10^5, purity: [0.85, 0.925, 1], min_size: [1, 2]}
      - *fine
