# Models, reanalyses and research networks. __init__.py explains each key, and docs/formats.md gives each format's source.

netcdf:
  needs_columns: true
  signature: '\AnetCDF$'
  time: [time]
  timezone: UTC
  site_column: site
  every_field: {flag: "qc_{}", reject: '[1-9]'} # as ARM's files have
  fields:
    # ERA5's
    - {from: t2m, variable: air_temperature}
    - {from: d2m, variable: dew_point}
    - {from: sp, variable: station_pressure}
    - {from: msl, variable: sea_level_pressure}
    - {from: tp, variable: precipitation}
    - {from: tcc, variable: cloud_cover}
    - {from: ssrd, variable: shortwave_down}
    - {from: strd, variable: longwave_down}
    - {from: fg10, variable: wind_gust}
    - {from: i10fg, variable: wind_gust}
    - {from: stl1, variable: soil_temperature}
    - {from: swvl1, variable: soil_moisture}
    # ARM's, whose older files have no standard names
    - {from: tbrg_precip_total_corr, variable: precipitation, stamp: end}
    - {from: tbrg_precip_total, variable: precipitation, stamp: end}
    - {from: down_short_hemisp, variable: shortwave_down}
    - {from: down_short_diffuse_hemisp, variable: shortwave_diffuse}
    - {from: short_direct_normal, variable: shortwave_direct}
    - {from: down_long_hemisp, variable: longwave_down}
    - {from: down_long_hemisp_shaded, variable: longwave_down}

era5_csv:
  signature: '^(?=.*\b(valid_)?time\b)(?=.*\blatitude\b).*\b(t2m|d2m)\b.*\n.*,[23]\d\d\.\d'
  timezone: UTC
  variants:
    - {time: [valid_time]}
    - {time: [time]}
  fields: # not the accumulations, which may be of an hour or of the day so far
    - {from: t2m, variable: air_temperature, unit: K}
    - {from: d2m, variable: dew_point, unit: K}
    - {from: sp, variable: air_pressure, unit: Pa}
    - {from: msl, variable: sea_level_pressure, unit: Pa}
    - {from: tcc, variable: cloud_cover, unit: fraction}

openmeteo:
  needs_columns: true
  signature: '\blatitude,longitude,elevation,utc_offset_seconds\b'
  time: [time]
  site_column: location_id
  # The block of `current` conditions, which has one row for each place.
  after: '(?m)^\W*(time\b.*\n.+|location_id\W+time\b.*(\n\W?(\d+)\W.*$(?!\n\W?\3\W))+)\n[^\w\n]*\n(?=\W*(location_id\W+)?time)'
  quirk: openmeteo
  totals: end

nasa_power:
  signature: '^NASA/POWER\b'
  time: [YEAR, MO, DY]
  quirk: nasa_power # which gives the units and the clock
  missing: [-999, -99]
  preamble: {elevation: 'region = *(-?[\d.]+)'}
  variants:
    - {when: '\bJAN,FEB,MAR\b', refuse: Monthly and yearly values are not read. Download days or hours.}
    - {time: [YEAR, MO, DY, HR], interval: 1h, stamp: start}
    - {time: [YEAR, DOY, HR], time_format: "%Y %j %H", interval: 1h, stamp: start}
    - {time: [YEAR, DOY], time_format: "%Y %j", interval: 1D}
    - {interval: 1D}
  fields:
    - {from: T2M, variable: air_temperature}
    - {from: T2M_MAX, variable: air_temperature_max}
    - {from: T2M_MIN, variable: air_temperature_min}
    - {from: T2MDEW, variable: dew_point}
    - {from: RH2M, variable: relative_humidity}
    - {from: PS, variable: air_pressure}
    - {from: WS10M, variable: wind_speed}
    - {from: WS2M, variable: wind_speed}
    - {from: WD10M, variable: wind_direction}
    - {from: WD2M, variable: wind_direction}
    - {from: PRECTOTCORR, variable: precipitation}
    - {from: PRECTOT, variable: precipitation}
    - {from: ALLSKY_SFC_SW_DWN, variable: shortwave_down}
    - {from: ALLSKY_SFC_SW_DNI, variable: shortwave_direct}
    - {from: ALLSKY_SFC_SW_DIFF, variable: shortwave_diffuse}
    - {from: ALLSKY_SFC_LW_DWN, variable: longwave_down}
    - {from: CLOUD_AMT, variable: cloud_cover}

epw:
  signature: '\ALOCATION,.*\nDESIGN CONDITIONS'
  refuse: An EPW file is a typical year, put together from months of many years, and so no record.

fluxnet:
  signature: '\bTIMESTAMP_START,TIMESTAMP_END\b|\bTIMESTAMP(_START)?,(?=.*\b(SW_IN|VPD|PA)_(F|ERA)\b)|^TIMESTAMP,.*\bTA_(F|ERA)\b'
  note: "Time zone: LST"
  quirk: fluxnet
  site_pattern: '_([A-Z]{2}-\w{3})_'
  missing: [-9999]
  variants:
    - {when: '(^|,)\d{12},', time: [TIMESTAMP_START], stamp: start}
    - {when: '^TIMESTAMP.*\n(\d{4}|\d{6}|\d{8},\d{8}),', refuse: "Weeks, months and years are not read. Take the file of half hours, hours or days (HH, HR, DD)."}
    - {time: [TIMESTAMP], interval: 1D}
  fields:
    - {from: TA, variable: air_temperature, unit: degC}
    - {from: "TA_[1-9]*", variable: air_temperature, unit: degC}
    - {from: TA_F, variable: air_temperature, unit: degC}
    - {from: "TA_PI*", variable: air_temperature, unit: degC}
    - {from: TA_ERA, variable: air_temperature, unit: degC}
    - {from: RH, variable: relative_humidity, unit: percent}
    - {from: "RH_[1-9]*", variable: relative_humidity, unit: percent}
    - {from: RH_F, variable: relative_humidity, unit: percent}
    - {from: "RH_PI*", variable: relative_humidity, unit: percent}
    - {from: PA, variable: air_pressure, unit: kPa}
    - {from: "PA_[1-9]*", variable: air_pressure, unit: kPa}
    - {from: PA_F, variable: air_pressure, unit: kPa}
    - {from: "PA_PI*", variable: air_pressure, unit: kPa}
    - {from: PA_ERA, variable: air_pressure, unit: kPa}
    - {from: WS, variable: wind_speed, unit: m/s}
    - {from: "WS_[1-9]*", variable: wind_speed, unit: m/s}
    - {from: WS_F, variable: wind_speed, unit: m/s}
    - {from: "WS_PI*", variable: wind_speed, unit: m/s}
    - {from: WS_ERA, variable: wind_speed, unit: m/s}
    - {from: WD, variable: wind_direction, unit: degree}
    - {from: "WD_[1-9]*", variable: wind_direction, unit: degree}
    - {from: WD_F, variable: wind_direction, unit: degree}
    - {from: "WD_PI*", variable: wind_direction, unit: degree}
    - {from: P, variable: precipitation, unit: mm}
    - {from: "P_[1-9]*", variable: precipitation, unit: mm}
    - {from: P_F, variable: precipitation, unit: mm}
    - {from: "P_PI*", variable: precipitation, unit: mm}
    - {from: P_ERA, variable: precipitation, unit: mm}
    - {from: SW_IN, variable: shortwave_down, unit: W/m^2}
    - {from: "SW_IN_[1-9]*", variable: shortwave_down, unit: W/m^2}
    - {from: SW_IN_F, variable: shortwave_down, unit: W/m^2}
    - {from: "SW_IN_PI*", variable: shortwave_down, unit: W/m^2}
    - {from: SW_IN_ERA, variable: shortwave_down, unit: W/m^2}
    - {from: LW_IN, variable: longwave_down, unit: W/m^2}
    - {from: "LW_IN_[1-9]*", variable: longwave_down, unit: W/m^2}
    - {from: LW_IN_F, variable: longwave_down, unit: W/m^2}
    - {from: "LW_IN_PI*", variable: longwave_down, unit: W/m^2}
    - {from: LW_IN_ERA, variable: longwave_down, unit: W/m^2}
    - {from: PPFD_IN, variable: par, unit: umol/m^2/s}
    - {from: "PPFD_IN_[1-9]*", variable: par, unit: umol/m^2/s}
    - {from: TS, variable: soil_temperature, unit: degC}
    - {from: "TS_[1-9]*", variable: soil_temperature, unit: degC}
    - {from: TS_F_MDS_1, variable: soil_temperature, unit: degC}
    - {from: SWC, variable: soil_moisture, unit: percent}
    - {from: "SWC_[1-9]*", variable: soil_moisture, unit: percent}
    - {from: SWC_F_MDS_1, variable: soil_moisture, unit: percent}

synoptic:
  needs_columns: true
  signature: '\bStation_ID,Date_Time,.*_set_\d|^Station_ID,Date_Time\b'
  time: [Date_Time]
  site_column: Station_ID
  date_order: mdy
  totals: end
  fields: # each reported at its own interval, unlike the last hour's total
    - {from: precip_accum_one_minute_set_1, variable: precipitation}
    - {from: precip_accum_five_minute_set_1, variable: precipitation}
    - {from: precip_accum_ten_minute_set_1, variable: precipitation}
    - {from: precip_accum_fifteen_minute_set_1, variable: precipitation}
