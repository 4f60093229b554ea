; The Windows installer. windows.py passes VERSION, APP_DIRECTORY, IMAGE_DIRECTORY and OUTPUT.

!ifndef NSIS_WIN32_MAKENSIS
  Target amd64-unicode ; a 64-bit Wine cannot run the default, and NSIS for Windows has no other
!endif
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 32
Name Gammon
OutFile "${OUTPUT}"
BrandingText "Gammon ${VERSION}"

!define EXECUTABLE "Play Gammon.exe"
!define CLASSES_KEY "Software\Classes"
!define FILE_CLASS "Gammon.Match"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Gammon"

!include MUI2.nsh
!include LogicLib.nsh
!define MUI_ICON "${IMAGE_DIRECTORY}\gammon.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${IMAGE_DIRECTORY}\installer.bmp"
!define MUI_COMPONENTSPAGE_NODESC
!define MUI_COMPONENTSPAGE_TEXT_TOP "$(Introduction)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${EXECUTABLE}"
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(HistoryIsKept)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
; NSIS picks the language of the system, or else the first. The Russian is model-translated.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian

LangString Introduction ${LANG_ENGLISH} "Gammon will be installed for you alone, and added to the Start menu. Any games that you have are kept."
LangString Introduction ${LANG_RUSSIAN} "Gammon будет установлен только для вас и появится в меню «Пуск». Все ваши партии сохранятся."
LangString OpenFiles ${LANG_ENGLISH} "Open .xg, .xgp and .mat files with Gammon"
LangString OpenFiles ${LANG_RUSSIAN} "Открывать файлы .xg, .xgp и .mat в Gammon"
LangString FileDescription ${LANG_ENGLISH} "Backgammon match or position"
LangString FileDescription ${LANG_RUSSIAN} "Матч или позиция в нардах"
LangString CloseGammon ${LANG_ENGLISH} "Gammon is running. Close it, and then try again."
LangString CloseGammon ${LANG_RUSSIAN} "Gammon сейчас запущен. Закройте его и повторите попытку."
LangString HistoryIsKept ${LANG_ENGLISH} "Gammon will be removed. Your games and their backups are kept."
LangString HistoryIsKept ${LANG_RUSSIAN} "Gammon будет удалён. Ваши партии и их резервные копии сохранятся."

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Gammon
VIAddVersionKey /LANG=0 FileDescription "Gammon Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "The Gammon project"

; The directory is fixed, so that deleting it can never delete a file of the user's.
!macro SetInstallDirectory
  StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Gammon"
!macroend

!macro RemoveProgramFiles
  ; Windows refuses to open the library for writing while either executable runs.
  ${DoWhile} ${FileExists} "$INSTDIR\python310.dll"
    ClearErrors
    FileOpen $0 "$INSTDIR\python310.dll" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(CloseGammon)" /SD IDCANCEL IDRETRY +2
    Abort "$(CloseGammon)"
  ${Loop}
  RMDir /r "$INSTDIR"
!macroend

!macro ForEachExtension MACRO
  !insertmacro ${MACRO} .xg
  !insertmacro ${MACRO} .xgp
  !insertmacro ${MACRO} .mat
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

!macro AddAssociation EXTENSION
  ReadRegStr $0 HKCU "${CLASSES_KEY}\${EXTENSION}" ""
  WriteRegStr HKCU "${CLASSES_KEY}\${FILE_CLASS}" "Previous${EXTENSION}" $0
  WriteRegStr HKCU "${CLASSES_KEY}\${EXTENSION}" "" "${FILE_CLASS}"
  WriteRegStr HKCU "${CLASSES_KEY}\${EXTENSION}\OpenWithProgids" "${FILE_CLASS}" ""
!macroend

; Gives the extension back to the program that had it, unless another has taken it since.
!macro RemoveAssociation EXTENSION
  ReadRegStr $0 HKCU "${CLASSES_KEY}\${EXTENSION}" ""
  ReadRegStr $1 HKCU "${CLASSES_KEY}\${FILE_CLASS}" "Previous${EXTENSION}"
  ${If} $0 == "${FILE_CLASS}"
    DeleteRegValue HKCU "${CLASSES_KEY}\${EXTENSION}" ""
    ${If} $1 != ""
      WriteRegStr HKCU "${CLASSES_KEY}\${EXTENSION}" "" $1
    ${EndIf}
  ${EndIf}
  DeleteRegValue HKCU "${CLASSES_KEY}\${EXTENSION}\OpenWithProgids" "${FILE_CLASS}"
!macroend

!macro RemoveAssociations
  !insertmacro ForEachExtension RemoveAssociation
  DeleteRegKey HKCU "${CLASSES_KEY}\${FILE_CLASS}"
!macroend

Section Gammon
  SectionIn RO
  !insertmacro RemoveProgramFiles
  !insertmacro RemoveAssociations
  SetOutPath "$INSTDIR"
  File /r "${APP_DIRECTORY}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Gammon.lnk" "$INSTDIR\${EXECUTABLE}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Gammon
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\${EXECUTABLE}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Gammon project"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section "$(OpenFiles)" AssociationSection
  WriteRegStr HKCU "${CLASSES_KEY}\${FILE_CLASS}" "" "$(FileDescription)"
  WriteRegStr HKCU "${CLASSES_KEY}\${FILE_CLASS}\DefaultIcon" "" "$INSTDIR\${EXECUTABLE},0"
  WriteRegStr HKCU "${CLASSES_KEY}\${FILE_CLASS}\shell\open\command" "" '"$INSTDIR\${EXECUTABLE}" "%1"'
  !insertmacro ForEachExtension AddAssociation
SectionEnd

Section Uninstall
  !insertmacro RemoveProgramFiles
  !insertmacro RemoveAssociations
  Delete "$SMPROGRAMS\Gammon.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
  RMDir /r "$LOCALAPPDATA\Gammon\Cache" ; the compiled engine; the history is beside it
SectionEnd

Function .onInit
  !insertmacro SetInstallDirectory
  ; An upgrade keeps the earlier answer about opening files.
  ReadRegStr $0 HKCU "${UNINSTALL_KEY}" DisplayVersion
  ReadRegStr $1 HKCU "${CLASSES_KEY}\${FILE_CLASS}" ""
  ${If} $0 != ""
  ${AndIf} $1 == ""
    !insertmacro UnselectSection ${AssociationSection}
  ${EndIf}
FunctionEnd

Function un.onInit
  !insertmacro SetInstallDirectory
FunctionEnd
