# National weather services. __init__.py explains each key, and docs/formats.md gives each format's source.

knmi:
  reduced: true
  signature: 'STN\W+YYYYMMDD'
  timezone: UTC
  site_column: STN
  variants:
    - time: [YYYYMMDD, HH]
      interval: 1h
      fields: &hourly
        - {from: T, variable: air_temperature, unit: degC, scale: 0.1}
        - {from: TD, variable: dew_point, unit: degC, scale: 0.1}
        - {from: U, variable: relative_humidity, unit: percent}
        - {from: P, variable: air_pressure, unit: hPa, scale: 0.1}
        - {from: DD, variable: wind_direction, unit: degree, missing: [0, 990]}
        - {from: FF, variable: wind_speed, unit: m/s, scale: 0.1}
        - {from: "N", variable: cloud_cover, unit: okta, missing: [9]}
        - {from: FH, unit: m/s, scale: 0.1, stamp: end}
        - {from: FX, variable: wind_gust, unit: m/s, scale: 0.1, stamp: end}
        - {from: RH, variable: precipitation, unit: mm, scale: 0.1, codes: {-1: 0}, stamp: end}
        - {from: SQ, variable: sunshine, unit: h, scale: 0.1, codes: {-1: 0}, stamp: end}
        - {from: Q, variable: shortwave_down, unit: J/cm^2/h, stamp: end}
    - {time: [YYYYMMDD, H], interval: 1h, fields: *hourly}
    - time: [YYYYMMDD]
      interval: 1D
      fields:
        - {from: TG, variable: air_temperature, unit: degC, scale: 0.1}
        - {from: TX, variable: air_temperature_max, unit: degC, scale: 0.1}
        - {from: TN, variable: air_temperature_min, unit: degC, scale: 0.1}
        - {from: T10N, unit: degC, scale: 0.1}
        - {from: UG, variable: relative_humidity, unit: percent}
        - {from: PG, variable: air_pressure, unit: hPa, scale: 0.1}
        - {from: DDVEC, variable: wind_direction, unit: degree, missing: [0]}
        - {from: FG, variable: wind_speed, unit: m/s, scale: 0.1}
        - {from: FHVEC, unit: m/s, scale: 0.1}
        - {from: FHX, unit: m/s, scale: 0.1}
        - {from: FXX, variable: wind_gust, unit: m/s, scale: 0.1}
        - {from: RH, variable: precipitation, unit: mm, scale: 0.1, codes: {-1: 0}}
        - {from: RD, variable: precipitation, unit: mm, scale: 0.1} # the rain gauges' network
        - {from: SX, variable: snow_depth, unit: cm, missing: [997, 998, 999]}
        - {from: RHX, unit: mm, scale: 0.1, codes: {-1: 0}}
        - {from: EV24, unit: mm, scale: 0.1}
        - {from: SQ, variable: sunshine, unit: h, scale: 0.1, codes: {-1: 0}}
        - {from: Q, variable: shortwave_down, unit: J/cm^2/day}
        - {from: NG, variable: cloud_cover, unit: okta, missing: [9]}

bmd:
  needs_columns: true
  signature: 'Year\W+Month\b.*\b30(\.0)?\W+31\b'
  quirk: bmd
  names: [Year, Month]
  every_field: {name: value}
  time: [year, month, day]
  interval: 1D
  site_column: station
  missing: ["*", "**", "***", "****", "*****"]

dwd:
  signature: '^(?=.*\bSTATIONS_ID\b)(?=.*\bMESS_DATUM)'
  sheet: "produkt*"
  time: [MESS_DATUM]
  timezone: UTC
  site_column: STATIONS_ID
  missing: [-999]
  variants:
    - {when: 'MESS_DATUM_BEGINN.*\n *\d+,\d{8},', refuse: &monthly Monthly and yearly values are not read. Download days or hours.}
    - when: MESS_DATUM_BEGINN # rain by the minute, in which a dry spell is one row
      time: [MESS_DATUM_ENDE]
      rewrite: {MESS_DATUM_ENDE: &mez {'^(19\d{10})$': '\1+01'}} # Central European Time until 2000
      fields:
        - {from: RS_01, variable: precipitation, unit: mm, stamp: end}
        - {from: RS_05, variable: precipitation, unit: mm, stamp: end}
    - when: '(^|,)\d{12}(\.0)?(,|$)'
      rewrite: {MESS_DATUM: *mez}
      fields:
        - {from: TT_10, variable: air_temperature, unit: degC}
        - {from: TX_10, variable: air_temperature_max, unit: degC, stamp: end}
        - {from: TN_10, variable: air_temperature_min, unit: degC, stamp: end}
        - {from: TD_10, variable: dew_point, unit: degC}
        - {from: RF_10, variable: relative_humidity, unit: percent}
        - {from: PP_10, variable: air_pressure, unit: hPa}
        - {from: FF_10, variable: wind_speed, unit: m/s, stamp: end}
        - {from: DD_10, variable: wind_direction, unit: degree, stamp: end, missing: [990]}
        - {from: FX_10, variable: wind_gust, unit: m/s, stamp: end}
        - {from: RWS_10, variable: precipitation, unit: mm, stamp: end}
        - {from: RS_01, variable: precipitation, unit: mm, stamp: end}
        - {from: RS_05, variable: precipitation, unit: mm, stamp: end}
        - {from: GS_10, variable: shortwave_down, unit: J/cm^2, stamp: end}
        - {from: DS_10, variable: shortwave_diffuse, unit: J/cm^2, stamp: end}
        - {from: LS_10, variable: longwave_down, unit: J/cm^2, stamp: end}
        - {from: SD_10, variable: sunshine, unit: h, stamp: end}
    - when: '(^|,)\d{10}(\.0)?([,:]|$)'
      fields:
        - {from: TT_TU, variable: air_temperature, unit: degC}
        - {from: TT, variable: air_temperature, unit: degC}
        - {from: TT_STD, variable: air_temperature, unit: degC}
        - {from: TT_TER, variable: air_temperature, unit: degC}
        - {from: LUFTTEMPERATUR, variable: air_temperature, unit: degC}
        - {from: TD, variable: dew_point, unit: degC}
        - {from: TD_STD, variable: dew_point, unit: degC}
        - {from: RF_TU, variable: relative_humidity, unit: percent}
        - {from: RF_STD, variable: relative_humidity, unit: percent}
        - {from: RF_TER, variable: relative_humidity, unit: percent}
        - {from: REL_FEUCHTE, variable: relative_humidity, unit: percent}
        - {from: P0, variable: air_pressure, unit: hPa}
        - {from: P_STD, variable: air_pressure, unit: hPa}
        - {from: PP_TER, variable: air_pressure, unit: hPa}
        - {from: LUFTDRUCK_STATIONSHOEHE, variable: air_pressure, unit: hPa}
        - {from: P, variable: air_pressure, unit: hPa}
        - {from: P, variable: sea_level_pressure, unit: hPa}
        - {from: LUFTDRUCK_REDUZIERT, variable: sea_level_pressure, unit: hPa}
        - {from: F, variable: wind_speed, unit: m/s, stamp: end}
        - {from: WINDGESCHWINDIGKEIT, variable: wind_speed, unit: m/s, stamp: end}
        - {from: D, variable: wind_direction, unit: degree, stamp: end, missing: [990]}
        - {from: WINDRICHTUNG, variable: wind_direction, unit: degree, stamp: end, missing: [990]}
        - {from: FF, variable: wind_speed, unit: m/s}
        - {from: DD, variable: wind_direction, unit: degree, missing: [990]}
        - {from: FX_911, variable: wind_gust, unit: m/s, stamp: end}
        - {from: R1, variable: precipitation, unit: mm, stamp: end}
        - {from: NIEDERSCHLAGSHOEHE, variable: precipitation, unit: mm, stamp: end}
        - {from: SD_SO, variable: sunshine, unit: min, stamp: end}
        - {from: SD_LBERG, variable: sunshine, unit: min, stamp: end}
        - {from: STUNDENSUMME_SONNENSCHEIN, variable: sunshine, unit: min, stamp: end}
        - {from: FG_LBERG, variable: shortwave_down, unit: J/cm^2/h, stamp: end}
        - {from: GLOBAL_KW_J, variable: shortwave_down, unit: J/cm^2/h, stamp: end}
        - {from: FD_LBERG, variable: shortwave_diffuse, unit: J/cm^2/h, stamp: end}
        - {from: ATMO_LBERG, variable: longwave_down, unit: J/cm^2/h, stamp: end}
        - {from: V_N, variable: cloud_cover, unit: okta, missing: [-1]}
        - {from: N_TER, variable: cloud_cover, unit: okta, missing: [-1]}
        - {from: V_VV, variable: visibility, unit: m}
        - {from: V_TE005, variable: soil_temperature, unit: degC}
    - interval: 1D
      fields:
        - {from: TMK, variable: air_temperature, unit: degC}
        - {from: LUFTTEMPERATUR, variable: air_temperature, unit: degC}
        - {from: TXK, variable: air_temperature_max, unit: degC}
        - {from: LUFTTEMPERATUR_MAXIMUM, variable: air_temperature_max, unit: degC}
        - {from: TNK, variable: air_temperature_min, unit: degC}
        - {from: LUFTTEMPERATUR_MINIMUM, variable: air_temperature_min, unit: degC}
        - {from: UPM, variable: relative_humidity, unit: percent}
        - {from: REL_FEUCHTE, variable: relative_humidity, unit: percent}
        - {from: PM, variable: air_pressure, unit: hPa}
        - {from: LUFTDRUCK_STATIONSHOEHE, variable: air_pressure, unit: hPa}
        - {from: FM, variable: wind_speed, unit: m/s}
        - {from: WINDGESCHWINDIGKEIT, variable: wind_speed, unit: m/s}
        - {from: FX, variable: wind_gust, unit: m/s}
        - {from: WINDSPITZE_MAXIMUM, variable: wind_gust, unit: m/s}
        - {from: RSK, variable: precipitation, unit: mm}
        - {from: RS, variable: precipitation, unit: mm}
        - {from: NIEDERSCHLAGSHOEHE, variable: precipitation, unit: mm}
        - {from: SDK, variable: sunshine, unit: h}
        - {from: SD_STRAHL, variable: sunshine, unit: h}
        - {from: SONNENSCHEINDAUER, variable: sunshine, unit: h}
        - {from: NM, variable: cloud_cover, unit: okta}
        - {from: BEDECKUNGSGRAD, variable: cloud_cover, unit: okta}
        - {from: SHK_TAG, variable: snow_depth, unit: cm}
        - {from: SH_TAG, variable: snow_depth, unit: cm}
        - {from: SCHNEEHOEHE, variable: snow_depth, unit: cm}
        - {from: FG_STRAHL, variable: shortwave_down, unit: J/cm^2}
        - {from: FD_STRAHL, variable: shortwave_diffuse, unit: J/cm^2}
        - {from: ATMO_STRAHL, variable: longwave_down, unit: J/cm^2}
        - {from: V_TE005M, variable: soil_temperature, unit: degC}

dwd_portal:
  signature: '\bProdukt_Code,SDO_ID,Zeitstempel,Wert\b'
  time: [Zeitstempel]
  timezone: UTC
  date_order: dmy
  site_column: SDO_ID
  parameter: {name: Produkt_Code, value: Wert}
  missing: [-999]
  variants:
    - {when: '\bOBS_DEU_P1[MY]_', refuse: *monthly}
    - {when: '\bOBS_DEU_P1D_', interval: 1D}
    - {}
  fields:
    - {from: OBS_DEU_PT10M_T2M, variable: air_temperature, unit: degC}
    - {from: OBS_DEU_PT10M_RR, variable: precipitation, unit: mm, stamp: end}
    - {from: OBS_DEU_PT1H_T2M, variable: air_temperature, unit: degC}
    - {from: OBS_DEU_PT1H_RF, variable: relative_humidity, unit: percent}
    - {from: OBS_DEU_PT1H_P0, variable: air_pressure, unit: hPa}
    - {from: OBS_DEU_PT1H_F, variable: wind_speed, unit: m/s, stamp: end}
    - {from: OBS_DEU_PT1H_RR, variable: precipitation, unit: mm, stamp: end}
    - {from: OBS_DEU_PT1H_SD, variable: sunshine, unit: min, stamp: end}
    - {from: OBS_DEU_PT1H_N, variable: cloud_cover, unit: okta, missing: [-1]}
    - {from: OBS_DEU_P1D_T2M, variable: air_temperature, unit: degC}
    - {from: OBS_DEU_P1D_T2M_X, variable: air_temperature_max, unit: degC}
    - {from: OBS_DEU_P1D_T2M_N, variable: air_temperature_min, unit: degC}
    - {from: OBS_DEU_P1D_RF, variable: relative_humidity, unit: percent}
    - {from: OBS_DEU_P1D_P0, variable: air_pressure, unit: hPa}
    - {from: OBS_DEU_P1D_F, variable: wind_speed, unit: m/s}
    - {from: OBS_DEU_P1D_RR, variable: precipitation, unit: mm}
    - {from: OBS_DEU_P1D_N, variable: cloud_cover, unit: okta}

dwd_poi: # the last day's reports, *-BEOB.csv
  signature: '\Asurface observations,Parameter description'
  time: ["#1", "#2"]
  timezone: UTC
  date_order: dmy
  keep: {"#1": '\d+[-./]'} # not the lines of units and German names
  site_pattern: '^(\w+?)_*-BEOB'
  missing: ["---"]
  fields:
    - {from: dry_bulb_temperature_at_2_meter_above_ground, variable: air_temperature, unit: degC}
    - {from: dew_point_temperature_at_2_meter_above_ground, variable: dew_point, unit: degC}
    - {from: relative_humidity, variable: relative_humidity, unit: percent}
    - {from: pressure_reduced_to_mean_sea_level, variable: air_pressure, unit: hPa}
    - {from: "mean_wind_speed_during?last_10*", variable: wind_speed, unit: km/h}
    - {from: "mean_wind_direction_during?last_10*", variable: wind_direction, unit: degree, missing: [0]}
    - {from: maximum_wind_speed_last_hour, variable: wind_gust, unit: km/h, stamp: end}
    - {from: precipitation_amount_last_hour, variable: precipitation, unit: mm, stamp: end}
    - {from: global_radiation_last_hour, variable: shortwave_down, unit: W/m^2, stamp: end}
    - {from: cloud_cover_total, variable: cloud_cover, unit: percent, missing: [113, 126]}

meteofrance:
  signature: '\bNUM_POSTE\b.*\bAAAAMM|^numer_sta,date,pmer\b|\bgeo_id_\w+,.*\bvalidity_time\b|^POSTE,DATE,(?=.*\bQ?(RR1?|T[NX]?)\b).*\n(\d{7,8},\d{8}|(?!9[78]\d{6})\d{7,8},\d{10}),'
  time: [AAAAMMJJHH]
  site_column: NUM_POSTE
  every_field: {flag: "Q{}", reject: "2"} # doubtful
  variants:
    - {when: '\bAAAAMM,', refuse: *monthly}
    - when: '^numer_sta,' # SYNOP reports
      time: [date]
      timezone: UTC
      site_column: numer_sta
      missing: [mq]
      fields: &reports
        - {from: t, variable: air_temperature, unit: K}
        - {from: td, variable: dew_point, unit: K}
        - {from: u, variable: relative_humidity, unit: percent}
        - {from: pres, variable: air_pressure, unit: Pa}
        - {from: pmer, variable: sea_level_pressure, unit: Pa}
        - {from: ff, variable: wind_speed, unit: m/s}
        - {from: dd, variable: wind_direction, unit: degree, missing: [0]}
        - {from: rr3, variable: precipitation, unit: mm, interval: 3h, codes: {-0.1: 0}}
    - {when: '\bgeo_id_wmo\b', time: [validity_time], site_column: geo_id_wmo, fields: *reports}
    - when: '\bgeo_id_insee\b' # its API's latest hours, or six minutes
      time: [validity_time]
      site_column: geo_id_insee
      fields:
        - {from: t, variable: air_temperature, unit: K}
        - {from: td, variable: dew_point, unit: K}
        - {from: u, variable: relative_humidity, unit: percent}
        - {from: pres, variable: air_pressure, unit: Pa}
        - {from: pmer, variable: sea_level_pressure, unit: Pa}
        - {from: ff, variable: wind_speed, unit: m/s}
        - {from: dd, variable: wind_direction, unit: degree, missing: [0]}
        - {from: rr1, variable: precipitation, unit: mm, stamp: end}
        - {from: rr_per, variable: precipitation, unit: mm, stamp: end}
    - when: '^9[78]\d{6},' # overseas, in local time
      fields: &by_the_hour
        - {from: T, variable: air_temperature, unit: degC}
        - {from: TX, variable: air_temperature_max, unit: degC, stamp: end}
        - {from: TN, variable: air_temperature_min, unit: degC, stamp: end}
        - {from: TD, variable: dew_point, unit: degC}
        - {from: U, variable: relative_humidity, unit: percent}
        - {from: PSTAT, variable: air_pressure, unit: hPa}
        - {from: PMER, variable: air_pressure, unit: hPa}
        - {from: PMER, variable: sea_level_pressure, unit: hPa}
        - {from: FF, variable: wind_speed, unit: m/s}
        - {from: DD, variable: wind_direction, unit: degree, missing: [0]}
        - {from: FXI, variable: wind_gust, unit: m/s, stamp: end}
        - {from: FXI3S, variable: wind_gust, unit: m/s, stamp: end}
        - {from: RR1, variable: precipitation, unit: mm, stamp: end}
        - {from: GLO, variable: shortwave_down, unit: J/cm^2, stamp: end}
        - {from: INS, variable: sunshine, unit: min, stamp: end}
        - {from: "N", variable: cloud_cover, unit: okta, missing: [9]}
        - {from: NEIGETOT, variable: snow_depth, unit: cm}
    - {timezone: UTC, fields: *by_the_hour}
    - {when: '^\d{7,8},\d{10},', time: [DATE], site_column: POSTE, timezone: UTC, fields: *by_the_hour}
    - time: [AAAAMMJJHHMN]
      timezone: UTC
      fields:
        - {from: RR, variable: precipitation, unit: mm, stamp: end}
    - time: [AAAAMMJJ]
      interval: 1D
      fields: &by_the_day
        - {from: TM, variable: air_temperature, unit: degC}
        - {from: TX, variable: air_temperature_max, unit: degC}
        - {from: TN, variable: air_temperature_min, unit: degC}
        - {from: UM, variable: relative_humidity, unit: percent}
        - {from: PMERM, variable: air_pressure, unit: hPa}
        - {from: FFM, variable: wind_speed, unit: m/s}
        - {from: FXI, variable: wind_gust, unit: m/s}
        - {from: FXI3S, variable: wind_gust, unit: m/s}
        - {from: RR, variable: precipitation, unit: mm}
        - {from: GLOT, variable: shortwave_down, unit: J/cm^2}
        - {from: INST, variable: sunshine, unit: min}
        - {from: NEIGETOTX, variable: snow_depth, unit: cm}
    - {time: [DATE], site_column: POSTE, interval: 1D, fields: *by_the_day} # from its API

meteoswiss:
  signature: '\bstation_abbr\W+reference_timestamp\b|^(stn[ ,]+time|station/location,date)[ ,]+[a-z]{3}\w{5}\b'
  time: [reference_timestamp]
  timezone: UTC
  date_order: dmy
  site_column: station_abbr
  variants:
    - {when: '\b[a-z]{3}\w{3}[my][0nx]\b', refuse: *monthly}
    # The older downloads.
    - {when: '^station/location,date,\w{6}d', time: [date], site_column: station/location, interval: 1D}
    - {when: '^station/location,', time: [date], site_column: station/location, stamp: end}
    - {when: '^stn[ ,]+time[ ,]+\w{6}d', time: [time], site_column: stn, interval: 1D}
    - {when: '^stn[ ,]+time[ ,]', time: [time], site_column: stn, stamp: end}
    - {when: '\b[a-z]{3}\w{3}d[01nx]\b', interval: 1D}
    - {stamp: end}
  missing: ["-"]
  fields:
    # An s marks a reading of the moment.
    - {from: tre200s0, variable: air_temperature, unit: degC, stamp: instant}
    - {from: tde200s0, variable: dew_point, unit: degC, stamp: instant}
    - {from: ure200s0, variable: relative_humidity, unit: percent, stamp: instant}
    - {from: prestas0, variable: air_pressure, unit: hPa, stamp: instant}
    - {from: pp0qffs0, variable: sea_level_pressure, unit: hPa, stamp: instant}
    - {from: "tre200?0", variable: air_temperature, unit: degC}
    - {from: ths200d0, variable: air_temperature, unit: degC}
    - {from: "tre200?x", variable: air_temperature_max, unit: degC}
    - {from: ths200dx, variable: air_temperature_max, unit: degC}
    - {from: "tre200?n", variable: air_temperature_min, unit: degC}
    - {from: ths200dn, variable: air_temperature_min, unit: degC}
    - {from: "tde200?0", variable: dew_point, unit: degC}
    - {from: "ure200?0", variable: relative_humidity, unit: percent}
    - {from: "presta?0", variable: air_pressure, unit: hPa}
    - {from: "pp0qff?0", variable: air_pressure, unit: hPa}
    - {from: "pp0qff?0", variable: sea_level_pressure, unit: hPa}
    - {from: "fkl010?0", variable: wind_speed, unit: m/s}
    - {from: "fkl010?1", variable: wind_gust, unit: m/s}
    - {from: "fu3010?0", variable: wind_speed, unit: km/h}
    - {from: "fu3010?1", variable: wind_gust, unit: km/h}
    - {from: "dkl010?0", variable: wind_direction, unit: degree}
    - {from: "rre150?0", variable: precipitation, unit: mm}
    - {from: rka150d0, variable: precipitation, unit: mm}
    - {from: "gre000?0", variable: shortwave_down, unit: W/m^2}
    - {from: "ods000?0", variable: shortwave_diffuse, unit: W/m^2}
    - {from: "oli000?0", variable: longwave_down, unit: W/m^2}
    - {from: "sre000?0", variable: sunshine, unit: min}
    - {from: "htoaut??", variable: snow_depth, unit: cm}
    - {from: hto000d0, variable: snow_depth, unit: cm}

smhi:
  # Without the lines above it, a daily temperature is a mean only if it runs from midnight.
  signature: '^Parameternamn,Beskrivning,Enhet|\bDatum,Tid \(UTC\),.*,Kvalitet|,Representativt dygn,(Neder|.*\n\S+ 00:00)'
  timezone: UTC
  time: [Datum, Tid (UTC)]
  quirk: smhi
  short_rows: true
  preamble: {site: 'Stationsnamn: (.+)'}
  variants:
    - {when: Representativ m.+nad, refuse: *monthly}
    - {time: [Representativt dygn], interval: 1D}
    - {}
  fields:
    - {from: Lufttemperatur, variable: air_temperature, unit: degC}
    - {from: max Lufttemperatur, variable: air_temperature_max, unit: degC}
    - {from: min Lufttemperatur, variable: air_temperature_min, unit: degC}
    - {from: Daggpunktstemperatur, variable: dew_point, unit: degC}
    - {from: Relativ Luftfuktighet, variable: relative_humidity, unit: percent}
    - {from: "Lufttryck*", variable: air_pressure, unit: hPa}
    - {from: Vindhastighet, variable: wind_speed, unit: m/s}
    - {from: Vindriktning, variable: wind_direction, unit: degree, missing: [0]}
    - {from: Byvind, variable: wind_gust, unit: m/s, stamp: end}
    - {from: max Byvind, variable: wind_gust, unit: m/s, stamp: end}
    - {from: Nederbördsmängd, variable: precipitation, unit: mm, stamp: end}
    - {from: "Global Irradians*", variable: shortwave_down, unit: W/m^2, stamp: end}
    - {from: Långvågs-Irradians, variable: longwave_down, unit: W/m^2, stamp: end}
    - {from: Solskenstid, variable: sunshine, unit: s, stamp: end}
    - {from: Total molnmängd, variable: cloud_cover, unit: percent, missing: [113]}
    - {from: Snödjup, variable: snow_depth, unit: m, codes: {-0.01: 0, -0.02: 0}}
    - {from: Sikt, variable: visibility, unit: m}

midas:
  signature: '\AConventions,G,BADC-CSV|^(?=.*\bob_(end_time|time|date),)(?=.*\bsrc_id\b)'
  timezone: UTC
  date_order: dmy
  site_column: src_id
  preamble:
    latitude: 'location\W+G[,;\t]([-\d.]+)'
    longitude: 'location\W+G[,;\t][-\d.]+[,;\t]([-\d.]+)'
    elevation: 'height\W+G[,;\t]([-\d.]+)'
  variants:
    # Version 0 of a row is that before the checks, and rows of other spans repeat the readings.
    - {when: '^title,G,.*(hourly-rain|mean-wind|radiation)|\bob_end_time,.*,(prcp_amt|mean_wind_speed|glbl_irad_amt),',
       time: [ob_end_time], interval: 1h, stamp: end,
       keep: {version_num: &one '1\b|\D|$', ob_hour_count: *one}}
    - {when: '^title,G,.*hourly-weather|\bob_time,.*,src_id,', time: [ob_time], keep: {version_num: *one}}
    - {when: '^title,G,.*daily-rain|\bob_date,.*,src_id,', time: [ob_date], interval: 1D,
       keep: {version_num: *one, ob_day_cnt: *one}}
    - {when: ' 21:00(:00)?,\w+,\w+,12,', time: [ob_end_time], interval: 12h, stamp: end,
       keep: {version_num: *one, ob_hour_count: '12|\D|$'}}
    - {time: [ob_end_time], interval: 1D, keep: {version_num: *one, ob_hour_count: '24|\D|$'}}
  fields:
    - {from: air_temperature, variable: air_temperature, unit: degC}
    - {from: max_air_temp, variable: air_temperature_max, unit: degC}
    - {from: min_air_temp, variable: air_temperature_min, unit: degC}
    - {from: dewpoint, variable: dew_point, unit: degC}
    - {from: rltv_hum, variable: relative_humidity, unit: percent}
    - {from: stn_pres, variable: air_pressure, unit: hPa}
    - {from: msl_pressure, variable: air_pressure, unit: hPa}
    - {from: msl_pressure, variable: sea_level_pressure, unit: hPa}
    - {from: wind_speed, variable: wind_speed, unit: knot}
    - {from: mean_wind_speed, variable: wind_speed, unit: knot}
    - {from: wind_direction, variable: wind_direction, unit: degree, missing: [0]}
    - {from: mean_wind_dir, variable: wind_direction, unit: degree, missing: [0]}
    - {from: q10mnt_mxgst_spd, variable: wind_gust, unit: knot}
    - {from: max_gust_speed, variable: wind_gust, unit: knot}
    - {from: prcp_amt, variable: precipitation, unit: mm}
    - {from: glbl_irad_amt, variable: shortwave_down, unit: kJ/m^2}
    - {from: cld_ttl_amt_id, variable: cloud_cover, unit: okta, missing: [9]}
    - {from: drv_24hr_sun_dur, variable: sunshine, unit: h}
    - {from: wmo_24hr_sun_dur, variable: sunshine, unit: h}
    - {from: cs_24hr_sun_dur, variable: sunshine, unit: h}
    - {from: snow_depth, variable: snow_depth, unit: cm}

metoffice_monthly:
  signature: '^\W*yyyy\W+mm\W+tmax\W+tmin\b'
  refuse: It holds a row a month. Fairweather reads days and shorter steps.

bom:
  signature: '^Product code,(Bureau of Meteorology station|Station) number,Year,'
  time: [Year, Month, Day]
  interval: 1D
  site_column: "#2"
  variants:
    - {when: ',Year,Month,Day\b'}
    - {refuse: *monthly}
  # A value that was gathered over several days is not that of one.
  fields:
    - {from: "Rainfall amount*", variable: precipitation, unit: mm,
       <<: &days {flag: "#7", reject: '^([2-9]|\d\d)'}}
    - {from: "Maximum temperature*", variable: air_temperature_max, unit: degC, <<: *days}
    - {from: "Minimum temperature*", variable: air_temperature_min, unit: degC, <<: *days}
    - {from: "Daily global solar exposure*", variable: shortwave_down, unit: MJ/m^2}

bom_aws: # minutes and half hours, on the clock and then in standard time
  signature: '^h[dm],Station Number,(Year Month Day[^,]*,MM,DD,HH24,MI format in Local( standard)? time,){2}'
  time: ["#8", "#9", "#10", "#11", "#12"]
  note: "Time zone: LST"
  site_column: Station Number
  fields:
    - {from: Air Temperature in degrees C*, variable: air_temperature, unit: degC}
    - {from: Dew point temperature in degrees C*, variable: dew_point, unit: degC}
    - {from: Relative humidity in percentage*, variable: relative_humidity, unit: percent}
    - {from: Station level pressure in hPa, variable: air_pressure, unit: hPa}
    - {from: Mean sea level pressure in hPa, variable: sea_level_pressure, unit: hPa}
    - {from: Wind*speed in km/h, variable: wind_speed, unit: km/h}
    - {from: Wind*direction in degrees*, variable: wind_direction, unit: degree, missing: [0]}
    - {from: Precipitation since 9am local time in mm, variable: precipitation, unit: mm, running_total: true}

envcanada:
  needs_columns: true
  signature: '^(?=.*\bDate/(Time|Heure)\b)(?=.*\b(Month|Mois)\b)(?=.* (Flag|Indicateur)\b)'
  time: [Date/*]
  note: "Time zone: LST"
  totals: end
  short_rows: true
  missing: [M, "<31"]
  # The parts of the date are read first, since a spreadsheet does not respell them.
  variants:
    - {when: 'Mean Max Temp|Temp max\. moy', refuse: *monthly}
    - {time: [Year, Month, Day, Time*]}
    - {time: [Ann*e, Mois, Jour, Heure*]}
    - {when: 'Max Temp|Total Precip', time: [Year, Month, Day]}
    - {when: 'Temp max|cip\. tot', time: [Ann*e, Mois, Jour]}
    - {}
  fields:
    # Gathered over several days, or of uncertain amount.
    - {from: "Total Precip (*", flag: Total Precip Flag, reject: "[ACFL]"}
    - {from: "Précip. tot. (*", flag: Précip. tot. Indicateur, reject: "[ACFL]"}
    - {from: "*(10s deg)", missing: [0]} # calm

envcanada_api: # the climate data extraction tool, and GeoMet
  signature: '^(?=.*\bCLIMATE_IDENTIFIER\b)(?=.*\bLOCAL_DATE\b)'
  time: [LOCAL_DATE]
  note: "Time zone: LST"
  site_column: CLIMATE_IDENTIFIER
  position: {latitude: "y", longitude: x}
  variants:
    - {when: '\bLOCAL_HOUR\b'}
    - {when: '\bLOCAL_DAY\b', interval: 1D}
    - {refuse: *monthly}
  fields:
    - {from: TEMP, variable: air_temperature, unit: degC}
    - {from: MEAN_TEMPERATURE, variable: air_temperature, unit: degC}
    - {from: MAX_TEMPERATURE, variable: air_temperature_max, unit: degC}
    - {from: MIN_TEMPERATURE, variable: air_temperature_min, unit: degC}
    - {from: DEW_POINT_TEMP, variable: dew_point, unit: degC}
    - {from: RELATIVE_HUMIDITY, variable: relative_humidity, unit: percent}
    - {from: STATION_PRESSURE, variable: air_pressure, unit: kPa}
    - {from: WIND_SPEED, variable: wind_speed, unit: km/h}
    - {from: WIND_DIRECTION, variable: wind_direction, unit: degree, scale: 10, missing: [0]}
    - {from: SPEED_MAX_GUST, variable: wind_gust, unit: km/h, missing: [0]}
    - {from: PRECIP_AMOUNT, variable: precipitation, unit: mm, stamp: end}
    - {from: TOTAL_PRECIPITATION, variable: precipitation, unit: mm, flag: TOTAL_PRECIPITATION_FLAG, reject: "[ACFL]"}
    - {from: TOTAL_SNOW, variable: snowfall, unit: cm}
    - {from: SNOW_ON_GROUND, variable: snow_depth, unit: cm}
    - {from: VISIBILITY, variable: visibility, unit: km}

inmet:
  needs_columns: true
  signature: '\bData[^,\n]*,Hora[^,\n]*(UTC|Medicao)'
  time: [Data*, Hora*]
  timezone: UTC
  date_order: dmy
  totals: end
  missing: [-9999]
  preamble: {site: '(?:CODIGO \(WMO\)|Codigo Estacao)\W+(\w+)'}
  fields:
    - {from: Dir. Vento (m/s), variable: wind_direction, unit: degree} # as the portal mislabels it

inmet_bdmep: # conventional stations, as they were downloaded until 2020
  signature: '\bEstacao,Data,Hora,.*\b(Precipitacao|TempBulboSeco|TempMaxima)\b'
  time: [Data, Hora]
  timezone: UTC
  date_order: dmy
  site_column: Estacao
  variants:
    - when: TempBulboSeco
      fields:
        - {from: TempBulboSeco, variable: air_temperature, unit: degC}
        - {from: UmidadeRelativa, variable: relative_humidity, unit: percent}
        - {from: PressaoAtmEstacao, variable: air_pressure, unit: hPa}
        - {from: PressaoAtmMar, variable: sea_level_pressure, unit: hPa}
        - {from: VelocidadeVento, variable: wind_speed, unit: m/s}
    - time: [Data] # a day's values are shared between two rows
      interval: 1D
      fields:
        - {from: Temp Comp Media, variable: air_temperature, unit: degC}
        - {from: TempMaxima, variable: air_temperature_max, unit: degC}
        - {from: TempMinima, variable: air_temperature_min, unit: degC}
        - {from: Umidade Relativa Media, variable: relative_humidity, unit: percent}
        - {from: Velocidade do Vento Media, variable: wind_speed, unit: m/s}
        - {from: Precipitacao, variable: precipitation, unit: mm}
        - {from: Insolacao, variable: sunshine, unit: h}
