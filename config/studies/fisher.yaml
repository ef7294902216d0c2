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
    label: FLD-3 (minus sign)
    description: FLD-3 with the cut moved towards the smaller class, which is ordinary LDA
  fld3_plus:
    estimator: samefold.FisherDiscriminant
    params: {threshold: prior_plus}
    label: FLD-3
    description: Fisher's discriminant, with the cut moved towards the larger class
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
      eight UCI sets stand in. FLD-3 has the sign that fails on imbalanced data, as the paper says
      that it does, so that failure is no finding. With the other sign it is ordinary LDA.
    basis: stand-in
    datasets: [ionosphere, pima, haberman, vehicle, segment, satimage, page-blocks0, yeast4]
    methods: [fld1, fld2, fld3_plus, fld4, fld3, lda]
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
        against: [fld1, fld2, fld3_plus]
        best_on: 6
      - text: FLD-4 beats FLD-3 on all eight datasets
        method: fld4
        against: fld3_plus
        beats_on: 8
      - text: FLD-4 raises the mean accuracy over the customary thresholds (the best on each dataset)
        method: fld4
        beats: [fld1, fld2, fld3_plus]
      - text: FLD-4 raises the mean accuracy over ordinary LDA's threshold
        method: fld4
        beats: fld3
        ours: true
