# NOAA's archives, and the airport reports that Iowa State keeps. __init__.py explains each key, and docs/formats.md gives each format's source.

isd_lite:
  reduced: true
  signature: '\A\d{4}( \d\d){3}( +-?\d+){8}\s'
  header: [year, month, day, hour, temperature, dew_point, pressure, wind_direction, wind_speed,
           sky, rain_1h, rain_6h]
  time: [year, month, day, hour]
  timezone: UTC
  interval: 1h
  site_pattern: '^(\w{6}-\d{5})'
  missing: [-9999]
  fields:
    - {from: temperature, variable: air_temperature, unit: degC, scale: 0.1}
    - {from: dew_point, variable: dew_point, unit: degC, scale: 0.1}
    - {from: pressure, variable: air_pressure, unit: hPa, scale: 0.1}
    - {from: wind_direction, variable: wind_direction, unit: degree, missing: [0]}
    - {from: wind_speed, variable: wind_speed, unit: m/s, scale: 0.1}
    # 9 is a hidden sky and 10 a partly hidden one; 11 to 19 are scattered, broken and overcast.
    - {from: sky, variable: cloud_cover, unit: okta, missing: [9, 10],
       codes: {11: 4, 12: 4, 13: 4, 14: 7, 15: 7, 16: 7, 17: 8, 18: 8, 19: 8}}
    - {from: rain_1h, variable: precipitation, unit: mm, scale: 0.1, codes: {-1: 0}, stamp: end}
    - {from: rain_6h, unit: mm, scale: 0.1, codes: {-1: 0}, interval: 6h}

iem_asos:
  reduced: true
  signature: '^station\W+valid\b'
  quirk: iem_asos
  time: [valid]
  timezone: UTC
  interval: 1h
  site_column: station
  missing: [M]
  fields:
    - {from: tmpf, variable: air_temperature, unit: degF}
    - {from: tmpc, variable: air_temperature, unit: degC}
    - {from: dwpf, variable: dew_point, unit: degF}
    - {from: dwpc, variable: dew_point, unit: degC}
    - {from: relh, variable: relative_humidity, unit: percent}
    - {from: drct, variable: wind_direction, unit: degree, missing: [0]}
    - {from: sknt, variable: wind_speed, unit: knot}
    - {from: sped, variable: wind_speed, unit: mph}
    - {from: gust, variable: wind_gust, unit: knot}
    - {from: mslp, variable: air_pressure, unit: hPa}
    - {from: alti, variable: air_pressure, unit: inHg}
    - {from: vsby, variable: visibility, unit: mile}
    - {from: p01i, variable: precipitation, unit: inch, codes: {0.0001: 0}, running_total: hourly}
    - {from: p01m, variable: precipitation, unit: mm, codes: {0.0001: 0}, running_total: hourly}
    - {from: skyc1, variable: cloud_cover, unit: okta,
       missing: [///], codes: {CLR: 0, SKC: 0, NSC: 0, NCD: 0, FEW: 2, SCT: 4, BKN: 7, OVC: 8, VV: 8}}

ghcn_dly:
  reduced: true
  signature: '\A[A-Z]{2}\w{9}\d{6}[A-Z]\w{3}[ \d-]{4}\d'
  quirk: ghcn_dly
  header: [line]
  delimiter: "|"
  time: [year, month, day]
  interval: 1D
  site_column: station
  parameter: {name: element, value: value}
  missing: [-9999]
  # The three flags are measurement, quality and source. P is "missing, presumed zero".
  every_field: {flag: flags, reject: '^P|^.[^ ]'}
  fields:
    - {from: TAVG, variable: air_temperature, unit: degC, scale: 0.1}
    - {from: TMAX, variable: air_temperature_max, unit: degC, scale: 0.1}
    - {from: TMIN, variable: air_temperature_min, unit: degC, scale: 0.1}
    - {from: PRCP, variable: precipitation, unit: mm, scale: 0.1}
    - {from: AWND, variable: wind_speed, unit: m/s, scale: 0.1}
    - {from: ADPT, variable: dew_point, unit: degC, scale: 0.1}
    - {from: ASLP, variable: air_pressure, unit: hPa, scale: 0.1}
    - {from: RHAV, variable: relative_humidity, unit: percent}
    - {from: SNWD, variable: snow_depth, unit: mm}
    - {from: SNOW, variable: snowfall, unit: mm}

ghcn_cdo:
  needs_columns: true
  signature: '^STATION\b.*\bDATE\b(?!.*FRSHTT).*\b(PRCP|TMAX|TMIN|TAVG)\b'
  quirk: ghcn_cdo
  time: [DATE]
  interval: 1D
  site_column: STATION
  missing: [-9999]
  every_field: {flag: "{}_ATTRIBUTES", reject: '^P|^[^,]*, *[^, ]'}
  fields:
    - {from: TAVG, variable: air_temperature}
    - {from: TMAX, variable: air_temperature_max}
    - {from: TMIN, variable: air_temperature_min}
    - {from: PRCP, variable: precipitation}
    - {from: AWND, variable: wind_speed}

gsod:
  reduced: true
  signature: '\bFRSHTT\b'
  # Station pressure drops its thousand: 1006.8 is written 006.8.
  rewrite: {STP: {'^0*(\d([.,]\d*)?)$': '100\1', '^0*([1-9]\d([.,]\d*)?)$': '10\1'}}
  time: [DATE]
  interval: 1D
  site_column: STATION
  fields:
    - {from: TEMP, variable: air_temperature, unit: degF, missing: [9999.9]}
    - {from: MAX, variable: air_temperature_max, unit: degF, missing: [9999.9]}
    - {from: MIN, variable: air_temperature_min, unit: degF, missing: [9999.9]}
    - {from: DEWP, variable: dew_point, unit: degF, missing: [9999.9]}
    - {from: SLP, variable: air_pressure, unit: hPa, missing: [9999.9]}
    - {from: STP, variable: station_pressure, unit: hPa, missing: [999.9, 9999.9]}
    - {from: WDSP, variable: wind_speed, unit: knot, missing: [999.9]}
    - {from: MXSPD, unit: knot, missing: [999.9]}
    - {from: GUST, variable: wind_gust, unit: knot, missing: [999.9]}
    - {from: VISIB, unit: mile, missing: [999.9]}
    - {from: SNDP, variable: snow_depth, unit: inch, missing: [999.9]}
    # I: the station reported no rain data. H: it reported 0, though rain was seen.
    - {from: PRCP, variable: precipitation, unit: inch, missing: [99.99],
       flag: PRCP_ATTRIBUTES, reject: "[HI]"}

ghcnh:
  signature: '\btemperature_Measurement_Code\b'
  timezone: UTC
  interval: 1h
  missing: [-9999]
  # Suspect and erroneous in the sources' own checks (digits), and failed in GHCNh's (letters).
  # A, C, I, M, P, R and U are how older sources mark values that were accepted or corrected.
  every_field: {flag: "{}_Quality_Code", reject: '^([2367]$|[ACIMPRU]*[BD-HJ-LNOQSTV-Za-z])'}
  variants:
    - {time: [DATE], site_column: STATION, when: '^STATION,'}
    - {time: [DATE], site_column: Station_ID}
    - {time: [Year, Month, Day, Hour, Minute], site_column: Station_ID}
  fields:
    - {from: temperature, variable: air_temperature, unit: degC}
    - {from: dew_point_temperature, variable: dew_point, unit: degC}
    - {from: relative_humidity, variable: relative_humidity, unit: percent}
    - {from: station_level_pressure, variable: air_pressure, unit: hPa}
    - {from: sea_level_pressure, variable: air_pressure, unit: hPa}
    - {from: altimeter, variable: air_pressure, unit: hPa}
    - {from: sea_level_pressure, variable: sea_level_pressure, unit: hPa}
    - {from: wind_speed, variable: wind_speed, unit: m/s}
    - {from: wind_gust, variable: wind_gust, unit: m/s}
    - {from: wind_direction, variable: wind_direction, unit: degree, missing: [0, 999]}
    - {from: precipitation, variable: precipitation, unit: mm, running_total: hourly,
       flag: precipitation_Quality_Code, reject: '^([2367]$|[ABD-HJ-LNOQSTV-Za-z])'} # A: of several hours
    - {from: snow_depth, variable: snow_depth, unit: mm}
    - {from: visibility, variable: visibility, unit: km}

lcd:
  signature: '\bREPORT_?T[YP]{2}E\b.*\b(Hourly|Daily)[A-Z]'
  time: [DATE]
  note: "Time zone: LST"
  site_column: STATION
  quirk: lcd # which gives the units
  missing: [M, "*", -9999]
  variants:
    - when: '(^.*\b(FM-1\d|SAO|SY-[A-Z]{2}|AUTO|CRN05)\b.*\n){6}|\A(?![\s\S]*\bSOD\b)'
      interval: 1h
      keep: {REPORT*: '[^S]|S[^O]|$'} # not the summaries of days and months, SOD and SOM
      fields:
        - {from: HourlyDryBulbTemperature, variable: air_temperature}
        - {from: HOURLYDRYBULBTEMPF, variable: air_temperature}
        - {from: HourlyDewPointTemperature, variable: dew_point}
        - {from: HOURLYDewPointTempF, variable: dew_point}
        - {from: HourlyRelativeHumidity, variable: relative_humidity, unit: percent}
        - {from: HourlyStationPressure, variable: air_pressure}
        - {from: HourlySeaLevelPressure, variable: air_pressure}
        - {from: HourlyAltimeterSetting, variable: air_pressure}
        - {from: HourlySeaLevelPressure, variable: sea_level_pressure}
        - {from: HourlyWindSpeed, variable: wind_speed}
        - {from: HourlyWindGustSpeed, variable: wind_gust}
        - {from: HourlyWindDirection, variable: wind_direction, unit: degree, missing: [0, 999]}
        - {from: HourlyPrecipitation, variable: precipitation, running_total: hourly}
        - {from: HOURLYPrecip, variable: precipitation, running_total: hourly}
    - interval: 1D
      keep: {REPORT*: SOD}
      fields:
        - {from: "DailyAverageDryBulbTemp*", variable: air_temperature}
        - {from: "DailyMaximumDryBulbTemp*", variable: air_temperature_max}
        - {from: "DailyMinimumDryBulbTemp*", variable: air_temperature_min}
        - {from: "DailyAverageDewPointTemp*", variable: dew_point}
        - {from: DailyAverageRelativeHumidity, variable: relative_humidity, unit: percent}
        - {from: DailyAverageStationPressure, variable: air_pressure}
        - {from: DailyAverageWindSpeed, variable: wind_speed}
        - {from: DailyPeakWindSpeed, variable: wind_gust}
        - {from: "DailyPrecip*", variable: precipitation}

ndbc:
  reduced: true
  signature: '^#?YY(YY)?[ ,]+MM[ ,]+DD[ ,]+hh\b.*\b(WSPD|SPD|ATMP|SRAD1)\b'
  timezone: UTC
  site_pattern: '^(\w{5})(?:h\d{4}|\.txt)'
  missing: [MM]
  short_rows: true # in 2000, TIDE is named before the rows have it
  variants:
    - {time: [YY, MM, DD, hh, mm], when: '^#?YY\W+MM\W+DD\W+hh\W+mm\b'}
    - {time: [YYYY, MM, DD, hh, mm], when: '^#?YYYY\W+MM\W+DD\W+hh\W+mm\b'}
    - {time: [YYYY, MM, DD, hh]}
    - {time: [YY, MM, DD, hh]}
  fields:
    - {from: ATMP, variable: air_temperature, unit: degC, missing: [99, 999]}
    - {from: DEWP, variable: dew_point, unit: degC, missing: [99, 999]}
    - {from: PRES, variable: air_pressure, unit: hPa, missing: [9999]}
    - {from: BAR, variable: air_pressure, unit: hPa, missing: [9999]}
    - {from: WSPD, variable: wind_speed, unit: m/s, missing: [99]}
    - {from: GST, variable: wind_gust, unit: m/s, missing: [99]}
    - {from: WDIR, variable: wind_direction, unit: degree, missing: [999]}
    - {from: WD, variable: wind_direction, unit: degree, missing: [999]}
    - {from: DIR, variable: wind_direction, unit: degree, missing: [999]}
    - {from: SPD, variable: wind_speed, unit: m/s, missing: [99]}
    - {from: SRAD1, variable: shortwave_down, unit: W/m^2, missing: [9999], stamp: end}
    - {from: SWRAD, variable: shortwave_down, unit: W/m^2, missing: [9999], stamp: end}
    - {from: LWRAD, variable: longwave_down, unit: W/m^2, missing: [9999], stamp: end}

# USCRN's files have no header: the columns are numbered as in its READMEs.
uscrn:
  signature: '\A\d{4,5}[ ,]+\d{8}[ ,]+(\d{1,4}[ ,]+\d{8}[ ,]|\S+[ ,]+-?\d+\.\d+[ ,]+-?\d+\.\d+[ ,])|^WBANNO[ ,].*CRX_VN[ ,]+LONGITUDE[ ,]+LATITUDE'
  site_column: "#1"
  missing: [-9999, -99, -99999]
  variants:
    - when: '^\d+[ ,]+\d{8}[ ,]+\d+[ ,]+\d{8}([ ,]+[^ ,=\n]+){30}'
      <<: &by_the_clock
        time: ["#2", "#3"]
        timezone: UTC
        stamp: end
        position: {longitude: "#7", latitude: "#8"}
      interval: 1h
      fields:
        - {from: "#10", variable: air_temperature, unit: degC}
        - {from: "#11", variable: air_temperature_max, unit: degC}
        - {from: "#12", variable: air_temperature_min, unit: degC}
        - {from: "#13", variable: precipitation, unit: mm}
        - {from: "#14", variable: shortwave_down, unit: W/m^2, flag: "#15", reject: "3"}
        - {from: "#27", variable: relative_humidity, unit: percent, flag: "#28", reject: "3"}
        - {from: "#29", variable: soil_moisture, unit: fraction}
        - {from: "#34", variable: soil_temperature, unit: degC}
    - when: '^\d+[ ,]+\d{8}[ ,]+\d+[ ,]+\d{8}[ ,]'
      <<: *by_the_clock
      interval: 5min
      fields:
        - {from: "#9", variable: air_temperature, unit: degC}
        - {from: "#10", variable: precipitation, unit: mm}
        - {from: "#11", variable: shortwave_down, unit: W/m^2, flag: "#12", reject: "3"}
        - {from: "#16", variable: relative_humidity, unit: percent, flag: "#17", reject: "3"}
        - {from: "#18", variable: soil_moisture, unit: fraction}
        - {from: "#19", variable: soil_temperature, unit: degC}
        - {from: "#22", variable: wind_speed, unit: m/s, flag: "#23", reject: "3"}
    - time: ["#2"]
      interval: 1D
      position: {longitude: "#4", latitude: "#5"}
      fields:
        - {from: "#9", variable: air_temperature, unit: degC}
        - {from: "#6", variable: air_temperature_max, unit: degC}
        - {from: "#7", variable: air_temperature_min, unit: degC}
        - {from: "#10", variable: precipitation, unit: mm}
        - {from: "#11", variable: shortwave_down, unit: MJ/m^2}
        - {from: "#18", variable: relative_humidity, unit: percent}
        - {from: "#19", variable: soil_moisture, unit: fraction}
        - {from: "#24", variable: soil_temperature, unit: degC}

solrad:
  signature: '\A.*\n.*\d[ ,]+-?\d+[ ,]+version.*\n *\d{4}([ ,]+[-\d.]+){21}'
  time: ["#1", "#3", "#4", "#5", "#6"]
  timezone: UTC
  stamp: end
  quirk: surfrad
  preamble: {site: '\A\W*([^,\n]+)'}
  missing: [-9999.9]
  fields:
    - {from: "#9", variable: shortwave_down, unit: W/m^2, flag: "#10", reject: "[1-9]"}
    - {from: "#11", variable: shortwave_direct, unit: W/m^2, flag: "#12", reject: "[1-9]"}
    - {from: "#13", variable: shortwave_diffuse, unit: W/m^2, flag: "#14", reject: "[1-9]"}

surfrad:
  signature: '\A.*\n.*\d[ ,]+m[ ,]+version.*\n *\d{4}([ ,]+[-\d.]+){47}'
  time: ["#1", "#3", "#4", "#5", "#6"]
  timezone: UTC
  stamp: end
  quirk: surfrad
  preamble: {site: '\A\W*([^,\n]+)'}
  missing: [-9999.9]
  fields:
    - {from: "#9", variable: shortwave_down, unit: W/m^2, flag: "#10", reject: "[1-9]"}
    - {from: "#13", variable: shortwave_direct, unit: W/m^2, flag: "#14", reject: "[1-9]"}
    - {from: "#15", variable: shortwave_diffuse, unit: W/m^2, flag: "#16", reject: "[1-9]"}
    - {from: "#17", variable: longwave_down, unit: W/m^2, flag: "#18", reject: "[1-9]"}
    - {from: "#39", variable: air_temperature, unit: degC, flag: "#40", reject: "[1-9]"}
    - {from: "#41", variable: relative_humidity, unit: percent, flag: "#42", reject: "[1-9]"}
    - {from: "#43", variable: wind_speed, unit: m/s, flag: "#44", reject: "[1-9]"}
    - {from: "#45", variable: wind_direction, unit: degree, flag: "#46", reject: "[1-9]"}
    - {from: "#47", variable: air_pressure, unit: hPa, flag: "#48", reject: "[1-9]"}
