<PAMDataset>
  <PAMRasterBand band="1">
    <Offset>-5</Offset>
    <Scale>0.01</Scale>
  </PAMRasterBand>
</PAMDataset>
