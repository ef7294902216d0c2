downloads:
  mvlearn:
    wheel: mvlearn==0.5.0
    files:
      mvlearn-0.5.0-py3-none-any.whl: 449a5c649176d4a61a0408844ad45908cfcf6825cc029aa5b876b7624a244df6

datasets:
  mfeat:
    download: mvlearn
    loader: samefold.datasets.sources.mfeat.load
    credit: R. Duin; UCI 72 (Multiple Features)
    terms: The copy in mvlearn (MIT), which states no licence for the data
