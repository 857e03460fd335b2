"""`add` on a few lines in each producer's layout, and on tables of no known format."""

# ruff: noqa: E501 (lines of files)

import contextlib

import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from fairweather.cli.add import add
from fairweather.config import load_config
from fairweather.errors import UserError
from fairweather.prepare import prepare, read_raw
from fairweather.publish.best import best_record
from fairweather.publish.netcdf import write_netcdf

T, RAIN, SUN = "air_temperature", "precipitation", "shortwave_down"
MIDAS = "Conventions,G,BADC-CSV,1\ntitle,G,{}\nlocation,G,51.4,-0.8\ndata\n"
SMHI = "Stationsnamn;Klimatnummer;Höjd\nBy;1;2.0\n\nParameternamn;Beskrivning;Enhet\n{}\n\n"
EPA_HOURS = "State Code,County Code,Site Num,Parameter Code,POC,Date GMT,Time GMT,Sample Measurement,Units of Measure\n"
POWER = "-BEGIN HEADER-\nNASA/POWER Data\nDates: in LST\nLocation: Latitude 40  Longitude -74\n{}\n-END HEADER-\n"

#: A file, then a variable, the start of its interval in UTC, and its value. The zone is Berlin's.
# fmt: off
FILES = {
    "dwd rain": ("STATIONS_ID;MESS_DATUM;QN_8;  R1;RS_IND;eor\n 1;2021071412;3;1.5;1;eor\n 1;2021071413;3;-999;0;eor\n", RAIN, "07-14 11:00", 1.5),
    "dwd wind": ("STATIONS_ID;MESS_DATUM;QN_3;F;D;eor\n1;2021071412;3;4.5;990;eor\n1;2021071413;3;2;20;eor\n", "wind_speed", "07-14 11:00", 4.5),
    "dwd minutes in MEZ": ("STATIONS_ID;MESS_DATUM;QN;TT_10\n1;199907141200;3;9\n1;199907141210;3;8\n", T, "07-14 11:00", 9),
    "dwd sun": ("STATIONS_ID;MESS_DATUM;QN_592;FG_LBERG;eor\n1;2021071412:10;1;36;eor\n1;2021071413:10;1;72;eor\n", SUN, "07-14 11:10", 100),
    "dwd days": ("STATIONS_ID;MESS_DATUM;QN_4; RSK; TMK;eor\n1;20210714;3;2.5;9;eor\n", RAIN, "07-13 22:00", 2.5),
    "meteofrance": ("NUM_POSTE;NOM_USUEL;AAAAMMJJHH;RR1;QRR1;T;QT\n67000001;A;2021071412;1;1;9;1\n67000001;A;2021071413;0;1;8;2\n", T, "07-14 12:00", 9),
    "meteoswiss days": ("station_abbr;reference_timestamp;tre200d0;rre150d0\nABC;01.07.2021 00:00;9;2\n", RAIN, "06-30 22:00", 2),
    "smhi extremes": (SMHI.format("Lufttemperatur;min, 1 gång per dygn;celsius\nLufttemperatur;max, 1 gång per dygn;celsius") + "Från Datum Tid (UTC);Till Datum Tid (UTC);Representativt dygn;Lufttemperatur;Kvalitet;Lufttemperatur;Kvalitet\n2021-07-13 18:00:01;2021-07-14 18:00:00;2021-07-14;4;G;19;G\n", "air_temperature_max", "07-13 22:00", 19),
    "midas rain": (MIDAS.format("uk-hourly-rain-obs") + "ob_end_time,id,ob_hour_count,version_num,src_id,prcp_amt\n2021-07-14 09:00:00,1,1,1,8,0.4\n2021-07-14 09:00:00,1,12,1,8,7\n2021-07-14 09:00:00,1,1,0,8,9\nend data\n", RAIN, "07-14 08:00", 0.4),
    "midas under long notes": (MIDAS.format("uk-hourly-weather-obs" + "\nlong_name,air_temperature,Air,1" + "\nlong_name,x,y,1" * 250) + "ob_time,version_num,src_id,air_temperature\n2021-07-14 09:00:00,1,8,9\n", T, "07-14 09:00", 9),
    "openmeteo's hours and days": ("latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n48,11,5,3600,Europe/Berlin,CET\n\ntime,temperature_2m (°C),rain (mm)\n" + "".join(f"2021-07-14T{h}:00,9,1\n" for h in (12, 13, 14)) + "\ntime,temperature_2m_max (°C)\n2021-07-14,20\n", T, "07-14 11:00", 9),
    "openmeteo's places": ("location_id,latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n0,48,11,5,0,GMT,GMT\n1,49,12,6,0,GMT,GMT\n\nlocation_id,time,temperature_2m (°C)\n0,2021-07-14T12:00,9\n1,2021-07-14T13:00,8\n", T, "07-14 12:00", 9),
    "smhi wind": (SMHI.format("Vindhastighet;medelvärde 10 min;metre per second") + "Datum;Tid (UTC);Vindriktning;Kvalitet;Vindhastighet;Kvalitet;;Tidsutsnitt:\n2021-07-14;12:00:00;270;G;4;G;;Note\n2021-07-14;13:00:00;270;G;5;G\n", "wind_speed", "07-14 12:00", 4),
    "epa's hours": ('"State Code","County Code","Site Num","Parameter Code","POC","Date GMT","Time GMT","Sample Measurement","Units of Measure"\n"01","003","0010","44201",1,"2021-07-14","12:00",0.03,"Parts per million"\n', "o3_reference", "07-14 12:00", 30),
    "envcanada's days": ('"Date/Time","Year","Month","Day","Total Rain (mm)","Total Rain Flag","Total Precip (mm)","Total Precip Flag"\n"2021-07-14","2021","07","14","1.0","","3.0",""\n"2021-07-15","2021","07","15"\n', RAIN, "07-13 22:00", 3),
    "bom sun": ("Product code,Bureau of Meteorology station number,Year,Month,Day,Daily global solar exposure (MJ/m*m)\nIDCJAC0016,1,2021,07,14,8.64\n", SUN, "07-13 22:00", 100),
    "envcanada in French": ('"Date/Heure (HNL)","Année","Mois","Jour","Temp (°C)","Temp Indicateur","Dir. du vent (10s deg)"\n"2021-07-14 12:00","2021","07","14","9,5","","27"\n', "wind_direction", "07-14 11:00", 270),
    "inmet": ("Data;Hora (UTC);Temp. Ins. (C);Chuva (mm)\n01/07/2021;1200;9,5;1,2\n01/07/2021;1300;9;0\n", RAIN, "07-01 11:00", 1.2),
    "nasa rain": (POWER.format("PRECTOTCORR  MERRA-2 Precipitation Corrected (mm/day)") + "YEAR,MO,DY,HR,PRECTOTCORR\n2021,7,14,7,48\n", RAIN, "07-14 12:00", 2),
    "nasa by day of year": (POWER.format("T2M  Temperature at 2 Meters (C)") + "YEAR,DOY,T2M\n2021,195,9\n", T, "07-13 22:00", 9),
    "ndbc of old": ("YYYY MM DD hh WD WSPD BAR ATMP\n2001 07 14 12 999 99.0 1010.0 9.0\n", T, "07-14 12:00", 9),
    "ghcnh": ("STATION|DATE|temperature|temperature_Measurement_Code|temperature_Quality_Code\nX|2021-07-14T12:00:00|9||1\n", T, "07-14 12:00", 9),
    "lcd in US units": ("STATION,DATE,REPORT_TYPE,HourlyDryBulbTemperature,HourlyStationPressure\n1,2021-07-14T12:53:00,FM-15,50,29.9\n1,2021-07-14T13:53:00,FM-15,51s,29.9\n", T, "07-14 11:53", 10),
    "ghcn in tenths": ('"STATION","DATE","TMAX"\n"X","2021-07-14","  215"\n', "air_temperature_max", "07-13 22:00", 21.5),
    "uscrn days": ("12345 20210714 2.6 -80.1 35.2 " + " ".join(["9.0"] * 6) + " C" + " 9.0" * 16 + "\n", T, "07-13 22:00", 9),
    "fluxnet": ("TIMESTAMP_START,TIMESTAMP_END,TA_1_1_1\n202107141200,202107141230,9\n", T, "07-14 11:00", 9),
    "airnow in ppm": ("Site,Param,Param AQS,POC,Date (UTC),Time (UTC),Value,Unit,QC Code\nA,CO,1,3,7/14/2021,1:00,0.9,PPM,0\nA,CO,1,1,7/14/2021,1:00,0.3,PPM,4\n", "co_reference", "07-14 01:00", 300),
    "openaq": ("location_id,sensors_id,datetime,parameter,units,value\n1,2,2021-07-14T13:00:00+02:00,pm25,µg/m³,9\n1,2,2021-07-14T14:00:00+02:00,pm25,µg/m³,8\n", "pm25_reference", "07-14 10:00", 9),
    "ukair": ("Data supplied by UK-air\nSite Name,,Town\nDate,Time,PM<sub>2.5</sub> particulate matter,Status\n01/07/2021,23:00:00,No data,\n01/07/2021,24:00:00,9,V ugm-3\n", "pm25_reference", "07-01 23:00", 9),
    "purpleair's old labels": ("created_at,PM2.5_CF_ATM_ug/m3,Humidity_%,PM2.5_CF_1_ug/m3\n2018-07-14 12:00:00 UTC,150,40,100\n2018-07-14 13:00:00 UTC,15,40,10\n", "pm25_sensor", "07-14 12:00", 150),
    "purpleair's days": ("time_stamp,pm2.5_cf_1\n2021-07-14T00:00:00Z,9\n2021-07-15T00:00:00Z,8\n", "pm25_sensor", "07-13 22:00", 9),
    "tomst thermologger": ("0;14.07.2021 12:00;4;9.5;-200;-200;0;202;0\n", T, "07-14 12:00", 9.5),
    "zentra": ("z6-1,Port1,Port1\n# Records: 2,ATMOS 41,ATMOS 41\nTimestamps, °C Air Temperature, mm/h Max Precip Rate\n07/01/2021 01:00:00 PM,9,0\n07/01/2021 02:00:00 PM,8,0\n", T, "07-01 10:00", 9),
    "units in the cells": ("Time,Temperature,Pressure\n2021-07-14 12:00,50 °F,29.53 in\n", "air_pressure", "07-14 10:00", 1000),
    "a zone in a column": ("time,timezone,tempC\n2021-07-14 12:00,Asia/Tokyo,9\n", T, "07-14 03:00", 9),
    "a zone in a title": ("(UTC-05:00) Eastern Time\ntime,tempC\n2021-07-14 12:00,9\n", T, "07-14 17:00", 9),
    "parts of a date": ("Tag;Monat;Jahr;Stunde;Temperatur (°C)\n14;7;2021;12;9\n14;7;2021;13;8\n", T, "07-14 10:00", 9),
    "day of the year": ("Year,DOY,HHMM,AirTC\n2021,195,30,9\n2021,195,100,8\n", T, "07-13 22:30", 9),
    "serial days": ("Date,Temp (C)\n44391.5,9\n44391.75,8\n", T, "07-14 10:00", 9),
    "a title like a header": ("Name;Long;Lat\nHome;2.0;48.0\nTimestamp;Temp °C;Humidity\n1626264000;9;70\n1626267600;8;71\n", T, "07-14 12:00", 9),
    "tenths in a units row": ("time,Temperature\n,0.1 °C\n2021-07-14 12:00,95\n", T, "07-14 10:00", 9.5),
    "headings over groups": (",Indoor,,Outdoor,\nTime,Humidity(%),Temperature(℃),Humidity(%),Temperature(℃)\n2021-07-14 12:00,40,21,80,9\n", T, "07-14 10:00", 9),
    "headings beside the stamp's name": ("Time,Rainfall,,,,Pressure,\n,Daily(mm),Event(mm),Weekly(mm),24 Hours(mm),Relative(hPa),Absolute(hPa)\n2021-07-14 12:00,0,0,0,0,1013,950\n", "air_pressure", "07-14 10:00", 950),
    "the time of a gust": ("Date,Max temp (C),Time of maximum gust\n2021-07-14,9,13:05\n2021-07-15,8,02:10\n", "air_temperature_max", "07-13 22:00", 9),
    "sunrise": ("day,High (F),sunrise\n2021-07-14,50,2021-07-14T05:01\n2021-07-15,59,2021-07-15T05:02\n", "air_temperature_max", "07-13 22:00", 10),
    "names that begin with numbers": ("time,1st Max Value,1st Max Hour,Outside (°C)\n2021-07-14 12:00,1,1,9\n", T, "07-14 10:00", 9),
    "older epa": ("Date,AQS_SITE_ID,POC,Daily Mean PM2.5 Concentration\n07/14/2021,06001,3,9\n", "pm25_reference", "07-13 22:00", 9),
    "older openaq": ("location,city,country,utc,parameter,value,unit\nA,B,US,2021-07-14T12:00Z,pm25,9,µg/m³\nA,B,US,2021-07-14T13:00Z,pm25,8,µg/m³\n", "pm25_reference", "07-14 11:00", 9),
    "meteofrance's api": ("POSTE;DATE;RR;QRR\n67124001;20210714;1,5;1\n", RAIN, "07-13 22:00", 1.5),
    "minutes as min": ("Year,Month,Day,Hour,Min,tempC\n2021,7,14,12,0,8\n2021,7,14,12,30,9\n", T, "07-14 10:30", 9),
    "the year last": ("time,tempC\nWed Jul 14 12:00:00 2021,9\n", T, "07-14 10:00", 9),
    "the clock first": ("time,tempC\n12:00:00 14/07/2021,9\n", T, "07-14 10:00", 9),
    "at": ('time,tempC\n"July 14, 2021 at 01:00PM",9\n', T, "07-14 11:00", 9),
    "Uhr": ("Datum;Zeit;tempC\n14.07.2021;12:00 Uhr;9\n", T, "07-14 10:00", 9),
    "a browser's stamp": ("time,tempC\nWed Jul 14 2021 12:00:00 GMT+0100 (British Summer Time),9\n", T, "07-14 11:00", 9),
    "hyphens in the clock": ("time,tempC\n2021-07-14_12-05-00,9\n", T, "07-14 10:05", 9),
    "nanoseconds": ("time,tempC\n1626264000000000000,9\n", T, "07-14 12:00", 9),
    "hobo in German": ('"Anz.";"Datum Zeit, GMT+01:00";"RF, % (LGR S/N: 1)"\n1;14.07.2021 12:00:00;70,5\n', "relative_humidity", "07-14 11:00", 70.5),
    "inmet's portal": ("Data;Hora (UTC);Dir. Vento (m/s)\n14/07/2021;1200;138,0\n", "wind_direction", "07-14 12:00", 138),
    "synop": ("numer_sta;date;pmer;t;rr3\n07005;20210714120000;mq;282.15;-0.1\n07005;20210714150000;mq;283;0\n", T, "07-14 12:00", 9),
    "older meteoswiss": ("stn;time;rre150h0\nSMA;2021071412;1.5\nSMA;2021071413;0\n", RAIN, "07-14 11:00", 1.5),
    "dwd's portal by the hour": ("Produkt_Code,SDO_ID,Zeitstempel,Wert,Qualitaet_Byte\nOBS_DEU_PT1H_RR,1,2021-07-14T12:00:00,1.5,0,\nOBS_DEU_PT1H_RR,1,2021-07-14T13:00:00,0,0,\n", RAIN, "07-14 11:00", 1.5),
    "dwd's portal by the day": ("Produkt_Code,SDO_ID,Zeitstempel,Wert\nOBS_DEU_P1D_T2M_X,1,2021-07-14,19\nOBS_DEU_P1D_T2M,1,2021-07-14,9\n", T, "07-13 22:00", 9),
    "epa's summaries": ("State Code,County Code,Site Num,Parameter Code,POC,Sample Duration,Date Local,Units of Measure,Event Type,Arithmetic Mean\n" + "".join(f"01,003,0010,88101,3,{d},2021-07-14,Micrograms/cubic meter (LC),{e},{v}\n" for d, e, v in [("1 HOUR", "Included", 9.46), ("24-HR BLK AVG", "Included", 9.4), ("24-HR BLK AVG", "Excluded", 3)]), "pm25_reference", "07-13 22:00", 9.4),
    "a unit after in": ("Zeit;Temperatur in °C;Regen in mm\n2021-07-14 12:00;9;0\n", T, "07-14 10:00", 9),
    "in beside out": ("time,Temp in °C,Temp out °C\n2021-07-14 12:00,21,9\n", T, "07-14 10:00", 9),
    "misspelt": ("time,Temprature (Farenheit)\n2021-07-14 12:00,50\n", T, "07-14 10:00", 10),
    "sun by its unit": ("time,Sun (h),Sun (W/m2)\n2021-07-14 12:00,0,300\n", SUN, "07-14 10:00", 300),
    "a gas spelt out": ("time,Carbon Monoxide (ppm)\n2021-07-14 12:00,0.3\n", "co_sensor", "07-14 10:00", 300),
    "a direction beside its mean": ("Time,windDir_10min_avg(deg),Wind Direction(deg)\n2021-07-14 12:00,100,200\n", "wind_direction", "07-14 10:00", 200),
    "a local clock in seconds": ('millis,stamp,datetime,tempC\n999, 1626264000, "2021/7/14 12:0:0", 9\n1999, 1626264600, "2021/7/14 12:10:0", 8\n', T, "07-14 10:00", 9),
    "madavi": ("Time;durP1;P1;P2;SDS_P1;SDS_P2\n2021/07/14 12:00:00;;;;12;9\n", "pm25_sensor", "07-14 12:00", 9),
    "ndbc before its tides": ("YYYY MM DD hh ATMP TIDE\n2021 07 14 12 9.0\n2021 07 14 13 8.0\n", T, "07-14 12:00", 9),
    "compass points in German": ("Zeit;Windrichtung\n14.07.2021 12:00;NO\n14.07.2021 13:00;W\n", "wind_direction", "07-14 10:00", 45),
    "dwd rain by the minute": ("STATIONS_ID;MESS_DATUM_BEGINN;MESS_DATUM_ENDE;RS_01\n1;202107141200;202107141200;0.1\n1;202107141201;202107141201;0.2\n", RAIN, "07-14 12:00", 0.2),
    "dwd's reports": ("surface observations;Parameter description;dry_bulb_temperature_at_2_meter_above_ground\n10001;Unit;Grad C\nDatum;Uhrzeit (UTC);Temperatur (2m)\n01.07.21;13:00;---\n01.07.21;12:00;9,5\n", T, "07-01 12:00", 9.5),
    "meteoswiss's moments": ("Station/Location;Date;tre200s0;fu3010z0\nABC;202107141200;9;36\nABC;202107141210;8;-\n", T, "07-14 12:00", 9),
    "meteoswiss's means in km/h": ("Station/Location;Date;tre200s0;fu3010z0\nABC;202107141200;9;36\nABC;202107141210;8;-\n", "wind_speed", "07-14 11:50", 10),
    "meteofrance's latest": ("geo_id_insee;insert_time;validity_time;t\n67000001;2021-07-14T12:03:00Z;2021-07-14T12:00:00Z;282.15\n", T, "07-14 12:00", 9),
    "meteofrance's api by the hour": ("POSTE;DATE;T;QT\n67000001;2021071412;9,5;1\n", T, "07-14 12:00", 9.5),
    "envcanada's api": ("CLIMATE_IDENTIFIER,LOCAL_DATE,LOCAL_HOUR,WIND_DIRECTION\n1,2021-07-14 12:00:00,12,27\n", "wind_direction", "07-14 11:00", 270),
    "envcanada saved again": ("Date/Time (LST),Year,Month,Day,Time (LST),Temp (°C),Temp Flag\n1/7/2021 9:00,2021,7,1,9:00,9,\n", T, "07-01 08:00", 9),
    "bom's half hours": ("hm,Station Number," + "".join(f"Year Month Day Hour Minutes in YYYY,MM,DD,HH24,MI format in Local {c}," for c in ("time", "standard time")) + "Air Temperature in degrees C\nhm,1,2021,07,14,13,30,2021,07,14,12,30,9\n", T, "07-14 11:30", 9),
    "older inmet": ("Estacao;Data;Hora;Precipitacao;TempMaxima;\n1;01/07/2021;0000;;30;\n1;01/07/2021;1200;2;;\n", RAIN, "06-30 22:00", 2),
    "era5 as text": ("valid_time,t2m,latitude,longitude\n2021-07-14 12:00:00,282.15,50,8\n", T, "07-14 12:00", 9),
    "uscrn minutes": ("".join(f"12345 20210714 12{m} 20210714 07{m} 3 -80.1 35.2 9.0" + " 0" * 14 + "\n" for m in (10, 15)), T, "07-14 12:05", 9),
    "older nasa": (POWER.format("PRECTOT MERRA2 1/2x1/2 Precipitation (mm day-1)") + "LAT,LON,YEAR,MO,DY,PRECTOT\n40,-74,2021,07,14,2\n", RAIN, "07-13 22:00", 2),
    "ukair without its notes": ("Date,Time,Ozone,Status,PM2.5 (Hourly measured),Status\n01/07/2021,01:00:00,5,P ugm-3,9,P ugm-3\n01/07/2021,02:00:00,5,P ugm-3,8,P ugm-3\n", "pm25_reference", "07-01 00:00", 9),
    "midas without its notes": ("ob_time,id,version_num,src_id,wind_speed\n2021-07-14 09:00:00,1,1,8,10\n", "wind_speed", "07-14 09:00", 5.1444),
    "fluxnet's _F is no Fahrenheit": (",TIMESTAMP,TA_F,PA_F\n0,20210714,22,99\n", T, "07-13 22:00", 22),
    "sensor.community with row numbers": (";sensor_id;sensor_type;location;lat;lon;timestamp;P1;P2\n0;1;SDS011;2;48;9;2021-07-14T12:00:00;12;9\n", "pm25_sensor", "07-14 12:00", 9),
    "epa's wind": (EPA_HOURS + "01,003,0010,61103,1,2021-07-14,12:00,10,Knots\n", "wind_speed", "07-14 12:00", 5.1444),
    "purpleair's channel B has the pressure": ("created_at,PM2.5_CF1_ug/m3,ADC,Pressure_hpa\n2021-07-14 12:00:00 UTC,4,0,990\n", "air_pressure", "07-14 12:00", 990),
    "an old hobo": ('"#","Date Time, GMT+01:00","H06 Temp., °F (LGR S/N: 1)","Cap. RH, % (LGR S/N: 1)"\n1,07/14/21 12:00:00 PM,50,70\n', T, "07-14 11:00", 10),
    "hobo's tips in French": ('"#","Date Heure, GMT+00:00","Pluie, mm (LGR S/N: 1)"\n' + "".join(f"{n},14/07/2021 1{n}:10:00,{n}\n" for n in range(5)), RAIN, "07-14 13:00", 1),
    "knmi's rain gauges": ("STN,YYYYMMDD,   RD,   SX,\n1,20210714,   25,  997,\n", RAIN, "07-13 22:00", 2.5),
    "a preset's file of other columns": ("STN,YYYYMMDD,Neerslag (mm)\n1,20210714,2.5\n", RAIN, "07-13 22:00", 2.5),
    "solrad": (" Town\n 40.0 -100.0 900 -6  version 1\n" + "".join(f" 2021 195 7 14 12 {m} 12.0 80.0 100.0 0 {m}0.0 0 90.0 0 5.0 0 25.0 0 0.1 0.1 0.1 0.1\n" for m in (1, 2)), "shortwave_direct", "07-14 12:01", 20),
    "weatherlink aligned by spaces": ("                Temp    Hi   Low         Hi Solar   Solar\n  Date  Time     Out  Temp  Temp     Bar     Rad.    Rad.\n" + "".join(f"14/07/2021 {h}:00  70.5  71.5  69.5  1010.0      900     {h}0\n" for h in (14, 15)), SUN, "07-14 12:00", 150),
    "weatherlink.com's sun alone": ("Date & Time,Solar Rad - W/m^2\n07/14/2021 14:00,500\n07/14/2021 14:15,600\n", SUN, "07-14 12:00", 600),
    "a flux tower's names": ('"TOA5","a"\n"TIMESTAMP","TA_T1_2_1","PA_B2_1_1"\n"TS","degC","Pa"\n"","Smp","Smp"\n"2021-07-14 14:00:00",9,96000\n', "air_pressure", "07-14 12:00", 960),
    "serial days beside a clock": ("Date,Time,tempC\n44391,14:00:00,9\n44391,14:10:00,8\n", T, "07-14 12:10", 8),
    "full-width digits": ("time,tempC\n2021-07-14 14:00,\uff19\uff0e\uff15\n2021-07-14 15:00,8\n", T, "07-14 12:00", 9.5),
    "purpleair's atm is no cf_1": ("time_stamp,pm2.5_atm\n2021-07-14T12:00:00Z,90\n", "pm25_sensor_atm", "07-14 12:00", 90),
}

#: A file that holds no record, and the cause that is given.
REFUSED = [
    ("STATIONS_ID;MESS_DATUM_BEGINN;MESS_DATUM_ENDE;MO_TT\n1;20210701;20210731;9\n", "Monthly"),
    ("Product code,Station number,Year,Month,Total (millimetres)\nIDCJAC0001,1,2021,07,9\n", "Monthly"),
    ("Date/Time,Year,Month,Mean Max Temp (°C),Mean Max Temp Flag\n2021-07,2021,07,9,\n", "Monthly"),
    (POWER.format("T2M (C)") + "PARAMETER,YEAR,JAN,FEB,MAR\nT2M,2021,1,2,3\n", "Monthly"),
    ("latitude,longitude,elevation,utc_offset_seconds\n48,11,5,0\n\ntime,rain (mm)\n2021-07-14T00:45,1\n2021-07-14T01:00,1\n\ntime,rain (mm)\n2021-07-14T00:00,0\n2021-07-14T01:00,2\n", "quarter hours"),
    ("TIMESTAMP,TA_F\n202107,9\n", "months"),
    ("Date,Source,Site ID,POC,Daily Max 8-hour Ozone Concentration\n07/14/2021,AQS,1,1,0.03\n", "highest"),
    ("Date,Time,Ozone,Status,Ozone,Status\n2021-07-14,01:00:00,5,V ugm-3,6,V ugm-3\n", "several sites"),
]
# fmt: on


@pytest.fixture
def added(tmp_path):
    def added(*texts, config="", names=None):
        paths = [tmp_path / name for name in names or ["log.csv"]]
        for path, text in zip(paths, texts, strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        (tmp_path / "config.yaml").write_text(config)
        message = add(paths, "roof", "Europe/Berlin", tmp_path / "config.yaml")
        return yaml.safe_load((tmp_path / "config.yaml").read_text())["datasets"]["roof"], message

    return added


@pytest.fixture
def ingested(tmp_path):
    return lambda: read_raw(load_config(tmp_path / "config.yaml"), "roof").table


@pytest.mark.parametrize("case", FILES)
def test_a_file_reads_as_its_text_says_with_no_edits(added, ingested, case):
    text, variable, time, value = FILES[case]
    added(text)
    table = ingested().dropna(subset=variable)
    found = table.loc[table["time"].dt.strftime("%m-%d %H:%M") == time, variable]
    assert found.tolist() == [pytest.approx(value, rel=1e-4)]


@pytest.mark.parametrize(("text", "cause"), REFUSED)
def test_what_would_be_misread_is_refused_with_its_cause(added, text, cause):
    with pytest.raises(UserError, match=cause):
        added(text)


def hourly(header, *columns, start="2021-07-14"):
    times = pd.date_range(start, periods=len(columns[0]), freq="h")
    rows = zip(times, *columns, strict=True)
    return f"time,{header}\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("name", "variable", "unit"),
    [
        ("tempf", T, "degF"),
        ("temperature_2m (°C)", T, "degC"),
        ("Außentemperatur [°C]", T, "degC"),
        ("Température extérieure (°C)", T, "degC"),
        ("Buitentemperatuur (C)", T, "degC"),
        ("BME280_temperature_C", T, "degC"),
        ("Punto de rocío (ºC)", "dew_point", "degC"),
        ("Humidité relative", "relative_humidity", "percent"),
        ("windspeedmph", "wind_speed", "mph"),
        ("Velocidad del viento (km/h)", "wind_speed", "km/h"),
        ("wind_speed_m_s", "wind_speed", "m/s"),
        ("Windstoten (km/u)", "wind_gust", "km/h"),
        ("Rain - in", RAIN, "inch"),
        ("Rain (1/100 in)", RAIN, "0.01 inch"),
        ("WIND DIR (10S DEG)", "wind_direction", "10 degree"),
        ("Niederschlagshöhe (l/m²)", RAIN, "mm"),
        ("PM2.5", "pm25_sensor", "ug/m^3"),
        ("NO2 (ppb)", "no2_sensor", "ppb"),
        ("Batt_Volt_V", "battery_voltage", "V"),
    ],
)
def test_a_name_gives_its_variable_and_unit(added, name, variable, unit):
    columns = added(hourly(name, [9, 3]))[0]["sources"][0]["columns"]
    assert {key: each["unit"] for key, each in columns.items()} == {variable: unit}


def test_what_only_looks_like_the_weather_is_left_out_and_listed(added):
    names = [
        *("Feels Like (°C)", "Indoor Temp (°C)", "Temp_in", "Logger Temperature (°C)", "PTemp_C"),
        *("Water Temp (°C)", "Rain Rate (mm/h)", "Rain (mm/hr)", "24 Hour Rain (mm)"),
        *("Wind Chill (°C)", "Wind Run (km)", "Vapor Pressure (kPa)", "PM2.5 AQI"),
        *("Spd60mN (m/s)", "uptime_ms", "Nitric oxide"),
    ]
    entry, message = added(hourly(",".join(["RH", *names]), *[[9, 3]] * (len(names) + 1)))
    assert list(entry["sources"][0]["columns"]) == ["relative_humidity"]
    assert "Left out: Feels Like (°C), Indoor Temp" in message
    assert "relative_humidity  RH      percent  3 to 9 %" in message


def test_of_two_pressures_the_stations_is_the_main_one(added):
    entry, _ = added(hourly("Rel. Pressure (hPa),Abs. Pressure (hPa)", [1013], [950]))
    assert {name: each["from"][:3] for name, each in entry["sources"][0]["columns"].items()} == {
        "air_pressure": "Abs",
        "sea_level_pressure": "Rel",
    }


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ([0, 1, 3, *[4] * 21] * 2, {"running_total": True}),
        ([0, 1, 3, 0, 2, 1, 0, 0, 4, 1, 0, 1, 0], {"stamp": "FILL_IN"}),
        ([0, 0, -999, 0], {"stamp": "end", "missing": ["-999"]}),
    ],
)
def test_rain_is_judged_by_its_values(added, values, keys):
    column = added(hourly("Rain (mm)", values))[0]["sources"][0]["columns"][RAIN]
    assert column == {"from": "Rain (mm)", "unit": "mm", **keys}


@pytest.mark.parametrize("header", ["humidity", "Wind Dir"])
def test_values_that_fit_another_unit_are_asked_about(added, header):
    [column] = added(hourly(header, [0.5, 0.6, 0.7]))[0]["sources"][0]["columns"].values()
    assert column["unit"] == "FILL_IN"


@pytest.mark.parametrize(
    ("names", "sites"),
    [
        (["log_north_2021.csv", "log_south_2021.csv"], ["north", "south"]),
        (["RT01.csv", "RT02.csv"], ["RT01", "RT02"]),
        (["north/log.csv", "south/log.csv"], ["north", "south"]),
    ],
)
def test_files_that_run_side_by_side_are_sites(added, ingested, names, sites):
    added(hourly("tempC", [1, 2, 3]), hourly("tempC", [5, 6, 7]), names=names)
    assert ingested()["site"].unique().tolist() == sites


def test_loggers_are_sites_only_if_they_ran_side_by_side(added, ingested):
    def toa5(name, start):
        rows = hourly("x", [1, 2, 3], start=start).split("\n", 1)[1]
        return f"TOA5,{name}\nTIMESTAMP,AirTC\nTS,Deg C\n,Smp\n{rows}"

    added(toa5("a", "2021-07-14"), toa5("b", "2021-07-14"), names=["1.dat", "2.dat"])
    assert ingested()["site"].unique().tolist() == ["a", "b"]
    added(toa5("a", "2021-07-14"), toa5("b", "2021-07-15"), names=["1.dat", "2.dat"])
    assert ingested()["site"].unique().tolist() == ["roof"]


def test_rows_of_one_stamp_that_nothing_tells_apart_are_asked_about(added):
    text = hourly("tempC", [1, 2, 3]) + hourly("tempC", [5, 6, 7]).split("\n", 1)[1]
    assert added(text)[0]["sources"][0]["site_column"] == "FILL_IN"


def test_a_glob_is_kept_as_it_was_given(tmp_path):
    (tmp_path / "a1.csv").write_text(hourly("tempC", [1, 2]))
    add([tmp_path / "a?.csv"], "roof", "UTC", tmp_path / "config.yaml")
    assert "files: a?.csv" in (tmp_path / "config.yaml").read_text()


def test_the_entry_that_a_message_names_is_written(added, tmp_path):
    with pytest.raises(UserError, match=r"(?s)`missing`.*datasets\.roof in"):
        added(hourly("tempC", ["broken"] * 5 + [1]))
    assert "from: tempC" in (tmp_path / "config.yaml").read_text()


def test_a_terminal_is_asked_until_it_answers_well(added, ingested, monkeypatch, capsys):
    answers = iter(["m/s", "F"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda question: next(answers))
    assert "FILL_IN" not in added(hourly("Temp", [50, 59]))[1]
    assert "wrong kind of unit" in capsys.readouterr().out
    assert ingested()[T].tolist() == [10, 15]


def test_a_project_can_keep_a_preset_of_its_own(added, ingested):
    preset = {"signature": "^MYLOG", "time": ["z"], "timezone": "UTC"}
    preset["fields"] = [{"from": "q", "variable": T, "unit": "0.1 degC"}]
    config = yaml.safe_dump({"ingest": {"formats": {"mine": preset}}})
    entry, _ = added("MYLOG 2\nz,q\n2021-07-14 12:00,95\n", config=config)
    assert entry["sources"] == [{"files": "log.csv", "format": "mine"}]
    assert ingested()[["time", T]].to_numpy().tolist() == [[pd.Timestamp("2021-07-14 12:00Z"), 9.5]]


@settings(max_examples=40)
@given(
    case=st.sampled_from(sorted(FILES)),
    place=st.integers(0, 999),
    length=st.integers(0, 40),
    scrap=st.sampled_from(
        ["", "\n", '"', ",", ";", " ", "(", "9" * 20, "1e999", "²", "٣", ":", "*"]
    ),
)
def test_a_damaged_file_gives_an_entry_or_a_clear_error(added, case, place, length, scrap):
    text = FILES[case][0]
    place = place * len(text) // 1000
    with contextlib.suppress(UserError):
        assert added(text[:place] + scrap + text[place + length :])[0]["sources"]


@pytest.mark.parametrize(
    ("step", "kind"), [("10min", "nc"), ("1D", "nc"), ("7D", "nc"), ("1h", "csv")]
)
def test_a_published_record_reads_back_unchanged(make_record, tmp_path, step, kind):
    times = pd.date_range("2021-03-22", periods=30, freq=step, tz=None if "D" in step else "UTC")
    rising = [n / 3 for n in range(30)]
    names = [T, "air_temperature_max", RAIN, "uv_index", "pm25", "o3_sensor", "soil_moisture"]
    table = pd.DataFrame(dict.fromkeys(names, rising) | {"time": times, "cloud_cover": 4.0})
    table = table.assign(sea_level_pressure=1013.0, station_pressure=950.0)
    own = {"mast": {"quantity": T, "height": 10}, "flow": {"unit": "L/s"}} if kind == "nc" else {}
    table = table.assign(**dict.fromkeys(own, rising))
    table = pd.concat([table.assign(site="007"), table[5:].assign(site="Ærø")], ignore_index=True)
    table.loc[3, T] = None
    sites = {"007": {"latitude": 50, "longitude": 4, "elevation": 7}}
    record = best_record(make_record(table, step, "Europe/Berlin", sites, own))
    path = tmp_path / f"record.{kind}"
    write_netcdf(record, path, "Roof") if kind == "nc" else record.table.to_csv(path, index=False)

    add([path], "again", None if kind == "nc" else "Europe/Berlin", tmp_path / "config.yaml")
    config = load_config(tmp_path / "config.yaml", changes={"clean": {"checks": []}})
    again = prepare(config, "again")
    found = again.table[table.columns].dropna(subset=RAIN, ignore_index=True)
    pd.testing.assert_frame_equal(found, table, check_dtype=False, rtol=1e-9)
    assert (again.step, again.timezone) == (record.step, "Europe/Berlin")
    if kind == "nc":
        assert again.sites == record.sites
        assert again.variables == record.variables


@pytest.mark.parametrize("kind", ["nc", "csv"])
def test_filled_values_come_back_as_they_were_and_still_filled(make_record, tmp_path, kind):
    times = pd.date_range("2021-03-01", periods=300, freq="1h", tz="UTC")
    table = pd.DataFrame({"time": times, T: [5 + abs(n % 24 - 12) / 3 for n in range(300)]})
    table.loc[100:199, T] = None
    record = make_record(table, "1h", "UTC")
    # As readings, these would be rejected as stuck.
    filled = record.table.assign(**{T: 7.0, f"{T}_lower": 6.0, f"{T}_upper": 8.0})
    best, path = best_record(record, filled), tmp_path / f"record.{kind}"
    write_netcdf(best, path, "Roof") if kind == "nc" else best.table.to_csv(path, index=False)

    add([path], "again", "UTC", tmp_path / "config.yaml")
    again = best_record(prepare(load_config(tmp_path / "config.yaml"), "again")).table
    assert again[T].tolist() == pytest.approx(table[T].fillna(7).tolist())
    assert again[f"{T}_source"].tolist() == [
        *["observed"] * 100,
        *["filled"] * 100,
        *["observed"] * 100,
    ]


def test_analyses_are_offered_by_quantity_and_by_the_users_settings(added):
    days = pd.date_range("2018-01-01", "2020-12-31")
    text = "date,mast (C),Rain (mm)\n" + "".join(
        f"{d.date()},{d.month},{d.day % 2}\n" for d in days
    )
    config = (
        "variables: {mast: {quantity: air_temperature, height: 10}}\nseasons: {min_years: %d}\n"
    )
    offered = added(text, config=config % 3)[0]["analyses"]
    assert offered["fill"] == {"variables": ["mast", RAIN]}
    assert "seasons" in offered
    assert "seasons" not in added(text, config=config % 4)[0]["analyses"]


@pytest.mark.parametrize(
    ("name", "asks"),
    [("Garden (°C)", True), ("temp_roof", True), ("CPU temp", False), ("Water Temp (C)", False)],
)
def test_a_temperature_of_something_unknown_is_asked_about(tmp_path, name, asks):
    (file := tmp_path / "log.csv").write_text(f"time,RH (%),{name}\n2021-07-14 12:00,70,9\n")
    assert ("FILL_IN" in add([file], "s", "UTC", tmp_path / "config.yaml")) == asks


def test_what_is_left_open_is_asked_in_words(added):
    message = added(hourly("Temp,RH_T1 (%)", [9, 3], [70, 80]))[1]
    assert "columns.air_temperature.unit: Which unit is 'Temp' in?" in message
    assert "columns.FILL_IN: Which variable is in 'RH_T1 (%)'?" in message


@pytest.mark.parametrize("places", [[""], ["0,", "1,"]])
def test_openmeteos_current_conditions_are_not_its_hours(added, ingested, places):
    key = "location_id," * (len(places) > 1)
    text = f"{key}latitude,longitude,elevation,utc_offset_seconds\n"
    text += "".join(f"{place}48,11,5,0\n" for place in places)
    text += f"\n{key}time,temperature_2m (°C),is_day (),weather_code (wmo code)\n"
    text += "".join(f"{place}2021-07-14T12:15,30,1,3\n" for place in places)
    text += f"\n{key}time,temperature_2m (°C),dew_point_2m (°C)\n"
    added(text + "".join(f"{p}2021-07-14T0{h}:00,1{h},{h}\n" for p in places for h in (1, 2)))
    assert ingested()[[T, "dew_point"]].to_numpy().tolist() == [[11, 1], [12, 2]] * len(places)


@pytest.mark.parametrize(
    "text",
    [
        "TIMESTAMP_START,TIMESTAMP_END,TA_F,TA_F_QC\n202107141200,0,9,0\n202107141230,0,8,1\n202107141300,0,7,2\n",
        "TIMESTAMP,TA_F,TA_F_QC\n20210714,9,1\n20210715,8,0.25\n20210716,7,0\n",
    ],
)
def test_fluxnets_fills_stay_fills(added, tmp_path, text):
    added(text)
    table = best_record(prepare(load_config(tmp_path / "config.yaml"), "roof")).table
    assert table[T].tolist() == [9, 8, 7]
    assert table[f"{T}_source"].tolist() == ["observed", "filled", "filled"]


def test_a_purpleairs_channel_b_alone_gives_the_sensors_reading(added, tmp_path):
    rows = "".join(f"2021-07-14 12:0{2 * n}:00 UTC,{n + 4},0\n" for n in range(3))
    added("created_at,PM2.5_CF1_ug/m3,ADC\n" + rows)
    table = prepare(load_config(tmp_path / "config.yaml"), "roof").table
    assert table["pm25_sensor"].tolist() == [4, 5, 6]


@pytest.mark.parametrize("name", ["Date Time GMT 08:00", "Date.Time..GMT.08.00"])
def test_an_offset_that_lost_its_sign_is_asked_about(added, name):
    entry = added(f"{name},tempC\n2021-07-14 12:00,9\n2021-07-14 13:00,8\n")[0]
    assert entry["sources"][0]["timezone"] == "FILL_IN"


@pytest.mark.parametrize(
    ("header", "hours", "suggested"),
    [
        ("time,PM2.5", 23, False),
        ("created_at,PM2.5_CF1_ug/m3", 3, True),
    ],
)
def test_calibrate_is_suggested_only_where_it_can_run(added, header, hours, suggested):
    rows = "".join(f"2021-07-14 {n:02}:00:00 UTC,{n + 4}\n" for n in range(hours))
    assert ("calibrate" in added(f"{header}\n{rows}")[0]["analyses"]) == suggested


def test_a_file_with_no_rows_yet_joins_the_source_of_its_fellows(tmp_path):
    head = '"TOA5","s","CR1000"\n"TIMESTAMP","RECORD","AirTC_Avg"\n"TS","RN","Deg C"\n"","","Avg"\n'
    rows = "".join(f'"2021-07-14 0{n}:00:00",{n},9\n' for n in range(4))
    for name, text in {"a.dat": head, "b.dat": head + rows}.items():
        (tmp_path / name).write_text(text)
    assert "FILL_IN" not in add([tmp_path / "*.dat"], "roof", "UTC", tmp_path / "config.yaml")
    assert len(load_config(tmp_path / "config.yaml").datasets["roof"].sources) == 1


def test_an_unreadable_cell_is_shown(added):
    assert "such as line 3 ('tempC' is unreadable" in added(hourly("tempC", [9, "about 8", 7]))[1]


def test_empty_columns_and_second_probes_are_listed_by_name(added):
    entry, message = added(hourly("tempC,tempC,PM2.5", [9, 8], [7, 6], ["--", "--"]))
    assert list(entry["sources"][0]["columns"]) == [T]
    assert "Left out: #3 (tempC), PM2.5.\nTo keep a second probe" in message


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [("Barometer", 1010, True), ("Barometer", 870, False), ("Absolute Pressure", 1010, False)],
)
def test_a_pressure_at_sea_level_is_called_so(added, name, value, said):
    message = added(f"Date & Time,{name} - mb\n07/14/2021 14:00,{value}\n")[1]
    assert ("reduced to sea level" in message) == said


def test_a_clock_with_no_summer_time_is_asked_for_with_the_standard_offset(added):
    message = added(hourly("tempC", [9, 8] * 2700, start="2021-03-27"))[1]
    assert "Clock: ?." in message
    assert (
        "timezone: Its clock keeps one offset all year. Which? Local standard time is UTC+1."
        in message
    )
