methods:
  fld1:
    estimator: samefold.FisherDiscriminant
    params: {threshold: midpoint}
    label: FLD-1
    description: Fisher's discriminant, cut halfway between the class means
  fld2:
    estimator: samefold.FisherDiscriminant
    params: {threshold: weighted}
    label: FLD-2
    description: Fisher's discriminant, cut at the mean of all rows
  fld3:
    estimator: samefold.FisherDiscriminant
    params: {threshold: prior}
    label: FLD-3
    description: Fisher's discriminant, with the cut moved towards the smaller class
  fld3_plus:
    estimator: samefold.FisherDiscriminant
    params: {threshold: prior_plus}
    label: FLD-3 (plus sign)
    description: FLD-3 with the sign of its prior term reversed
  fld4:
    estimator: samefold.FisherDiscriminant
    params: {threshold: bayes}
    label: FLD-4
    description: Fisher's discriminant, cut where the Bayes error is least

studies:
  fisher:
    title: Fisher thresholds
    paper: Zhang and Li (2018), doi:10.11907/rjdk.173205
    description: >-
      A threshold that minimises the Bayes error, against three customary ones. The paper's
      formulas and its list of eight UCI sets are lost: the formulas are reconstructed, and these
      eight UCI sets stand in.
    basis: stand-in
    datasets: [ionosphere, pima, haberman, vehicle, segment, satimage, page-blocks0, yeast4]
    methods: [fld1, fld2, fld3, fld3_plus, fld4, lda]
    duplicates: apart
    split: {kind: kfold, folds: 10, repeats: 10}
    splits_per_job: 100
    metric: pairwise_accuracy
    reference: fld4
    metrics:
      - function: samefold.studies.fisher.metrics.pairwise_accuracy
        needs: model
        better: higher
        percent: true
    figures: [samefold.studies.fisher.figures.line_chart]
    claims:
      - text: FLD-4 is the best of the four thresholds on six of eight datasets
        method: fld4
        against: [fld1, fld2, fld3]
        best_on: 6
      - text: FLD-4 is the best on six of eight datasets, reading FLD-3 with a plus sign
        method: fld4
        against: [fld1, fld2, fld3_plus]
        best_on: 6
      - text: FLD-4 beats FLD-3 on all eight datasets
        method: fld4
        against: fld3
        beats_on: 8
      - text: FLD-4 beats FLD-3 on all eight datasets, reading FLD-3 with a plus sign
        method: fld4
        against: fld3_plus
        beats_on: 8
      - {text: FLD-4 raises the mean accuracy over FLD-1, method: fld4, beats: fld1}
      - {text: FLD-4 raises the mean accuracy over FLD-2, method: fld4, beats: fld2}
      - {text: FLD-4 raises the mean accuracy over FLD-3, method: fld4, beats: fld3}
      - text: FLD-4 raises the mean accuracy over FLD-3, reading it with a plus sign
        method: fld4
        beats: fld3_plus
      - text: FLD-3 fails on imbalanced data (the plain midpoint beats it)
        method: fld1
        beats: fld3
        datasets: [haberman, page-blocks0, yeast4]
      - text: FLD-3 fails on imbalanced data, reading it with a plus sign
        method: fld1
        beats: fld3_plus
        datasets: [haberman, page-blocks0, yeast4]
