<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE KMYMONEY-FILE>
<KMYMONEY-FILE>
 <PAYEES>
  <PAYEE id="P1" name="Market Hall" matchingenabled="1" usingmatchkey="1" matchkey="MKT HALL&#10;^MH.*" defaultaccountid="A5"/>
  <PAYEE id="P2" name="Own Bank" matchingenabled="0"/>
 </PAYEES>
 <TAGS><TAG id="G1" name="weekly"/></TAGS>
 <ACCOUNTS>
  <ACCOUNT id="AStd::Asset" parentaccount="" type="9" name="Asset" currency="EUR"/>
  <ACCOUNT id="AStd::Liability" parentaccount="" type="10" name="Liability" currency="EUR"/>
  <ACCOUNT id="AStd::Expense" parentaccount="" type="13" name="Expense" currency="EUR"/>
  <ACCOUNT id="AStd::Equity" parentaccount="" type="16" name="Equity" currency="EUR"/>
  <ACCOUNT id="A1" parentaccount="AStd::Asset" type="1" name="Giro" currency="EUR"/>
  <ACCOUNT id="A2" parentaccount="AStd::Liability" type="5" name="Mortgage" currency="EUR"/>
  <ACCOUNT id="A3" parentaccount="AStd::Asset" type="3" name="Coins" currency="BTC">
   <KEYVALUEPAIRS><PAIR key="mm-closed" value="yes"/></KEYVALUEPAIRS>
  </ACCOUNT>
  <ACCOUNT id="A4" parentaccount="AStd::Equity" type="16" name="Start" currency="EUR">
   <KEYVALUEPAIRS><PAIR key="OpeningBalanceAccount" value="Yes"/></KEYVALUEPAIRS>
  </ACCOUNT>
  <ACCOUNT id="A5" parentaccount="AStd::Expense" type="13" name="Groceries" currency="EUR"/>
  <ACCOUNT id="A6" parentaccount="AStd::Expense" type="13" name="Interest" currency="EUR"/>
 </ACCOUNTS>
 <TRANSACTIONS>
  <TRANSACTION id="T1" postdate="2024-03-01" commodity="EUR"><SPLITS>
   <SPLIT account="A1" value="100/1" shares="100/1"/><SPLIT account="A4" value="-100/1" shares="-100/1"/>
  </SPLITS></TRANSACTION>
  <TRANSACTION id="T2" postdate="2024-03-05" memo="Cheese" commodity="EUR"><SPLITS>
   <SPLIT account="A1" payee="P1" reconcileflag="2" memo="Cheese" value="-25/2" shares="-25/2"><TAG id="G1"/></SPLIT>
   <SPLIT account="A5" payee="P1" memo="Cheese" value="25/2" shares="25/2"/>
  </SPLITS></TRANSACTION>
  <TRANSACTION id="T3" postdate="2024-03-06" commodity="EUR"><SPLITS>
   <SPLIT account="A1" payee="P2" reconcileflag="1" value="-30/1" shares="-30/1"/>
   <SPLIT account="A2" value="20/1" shares="20/1"/><SPLIT account="A6" value="10/1" shares="10/1"/>
  </SPLITS></TRANSACTION>
  <TRANSACTION id="T4" postdate="2024-03-07" commodity="EUR"><SPLITS>
   <SPLIT account="A1" value="-7/1" shares="-7/1"/><SPLIT account="A3" value="7/1" shares="12345/100000000"/>
  </SPLITS></TRANSACTION>
 </TRANSACTIONS>
 <KEYVALUEPAIRS><PAIR key="kmm-baseCurrency" value="EUR"/></KEYVALUEPAIRS>
 <SCHEDULES>
  <SCHEDULED_TX id="S1" name="Box" occurence="32" occurenceMultiplier="1" startDate="2024-01-30" autoEnter="1" weekendOption="2">
   <TRANSACTION postdate="2024-02-29" commodity="EUR"><SPLITS>
    <SPLIT account="A1" payee="P1" value="-15/1" shares="-15/1"/><SPLIT account="A5" value="15/1" shares="15/1"/>
   </SPLITS></TRANSACTION>
  </SCHEDULED_TX>
  <SCHEDULED_TX id="S2" name="Loan" occurence="32" occurenceMultiplier="1" startDate="2024-04-01" weekendOption="2">
   <TRANSACTION postdate="2024-04-01" commodity="EUR"><SPLITS>
    <SPLIT account="A1" value="-30/1" shares="-30/1"/>
    <SPLIT account="A2" value="-9223372036854775807/100" shares="-9223372036854775807/100"/>
   </SPLITS></TRANSACTION>
  </SCHEDULED_TX>
 </SCHEDULES>
 <CURRENCIES><CURRENCY id="EUR" saf="100"/><CURRENCY id="BTC" saf="100000000"/></CURRENCIES>
 <BUDGETS>
  <BUDGET id="B1" start="2024-01-01">
   <ACCOUNT id="A5" budgetlevel="yearly"><PERIOD amount="3600/1" start="2024-01-01"/></ACCOUNT>
   <ACCOUNT id="A6" budgetlevel="monthbymonth"><PERIOD amount="10/1" start="2024-03-01"/></ACCOUNT>
  </BUDGET>
  <BUDGET id="B2" start="2024-01-01">
   <ACCOUNT id="A5" budgetlevel="monthly"><PERIOD amount="900/1" start="2024-01-01"/></ACCOUNT>
  </BUDGET>
 </BUDGETS>
</KMYMONEY-FILE>
